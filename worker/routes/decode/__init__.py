"""From the bytes of a batch to texts, ids and bad records."""
