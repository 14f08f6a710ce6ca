"""The read-only page on the worker's HTTP port."""
