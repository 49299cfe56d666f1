"""What all receivers of changes share, and the two besides IndexNow: another program, and Google."""
