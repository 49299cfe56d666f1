"""Which pages a partial run asks for."""
