"""One run's own things: its job, summary, audit log and worker processes."""
