"""From a batch of records to everything that is published about it. No Kafka client is used here."""
