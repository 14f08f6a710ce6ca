"""Watch words, subjects and alert rules."""
