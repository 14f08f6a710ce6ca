"""What an operator runs beside the worker: check, audit and the dead-letter commands."""
