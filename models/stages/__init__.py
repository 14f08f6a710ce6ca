"""The stages. Each decides the messages that it is sure of, and passes on the rest."""
