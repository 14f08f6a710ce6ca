"""Which part of a message is judged."""
