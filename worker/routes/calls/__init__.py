"""Hotline calls: who spoke, and what is remembered between turns."""
