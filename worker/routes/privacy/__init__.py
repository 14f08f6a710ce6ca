"""Masking personal data before anything is published."""
