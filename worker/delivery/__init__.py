"""The loop that reads, publishes and commits, written once for both clients."""
