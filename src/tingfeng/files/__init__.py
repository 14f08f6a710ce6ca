"""Tables in and out. Imports nothing from the models, the trainer or the worker."""
