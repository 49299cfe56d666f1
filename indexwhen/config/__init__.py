"""Settings, from flags, the environment and indexwhen.toml."""
