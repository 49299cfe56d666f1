"""Gets pages and faces the user."""
