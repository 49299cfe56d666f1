"""Deliver the outbox to each receiver: IndexNow, another program, and Google."""
