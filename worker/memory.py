"""Hands freed memory back to the system."""

import ctypes
import sys

_C_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    """glibc keeps the holes that bursts and resized tables leave in its heap, so memory would creep up."""
    if trim := getattr(_C_LIBRARY, "malloc_trim", None):
        trim(0)
