"""From bytes to texts and fields. Files and Kafka share it, so that they cannot disagree about a record."""
