"""What Python, NumPy and pandas put in place of a value."""


def is_missing(value: object) -> bool:
    """True of None, NaN, NaT, pandas' NA and NumPy's masked, and of no string."""
    # pandas is not a dependency, so its NA is known by name. Neither it nor `masked` compares to a bool.
    if value is None or type(value).__name__ in ("NAType", "MaskedConstant"):
        return True
    return getattr(value, "ndim", 0) == 0 and bool(value != value)
