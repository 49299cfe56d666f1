"""The IndexNow protocol, and the delivery of the outbox."""
