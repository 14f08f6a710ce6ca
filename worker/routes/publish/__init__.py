"""The records that a route writes."""
