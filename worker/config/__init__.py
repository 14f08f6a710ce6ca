"""The worker's settings, read from TOML."""
