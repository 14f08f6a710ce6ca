"""Kafka to Kafka: config, clients, the delivery loop, routes, metrics and health."""
