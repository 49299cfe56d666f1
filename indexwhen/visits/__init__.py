"""Find the visits of engines in access logs."""
