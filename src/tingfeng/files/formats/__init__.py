"""The formats that data files come in, each read into numbered rows."""
