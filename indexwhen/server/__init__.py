"""`indexwhen serve`: take deploy webhooks, keep a schedule, and start each run in a process of its own."""
