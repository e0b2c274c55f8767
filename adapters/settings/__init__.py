"""Settings from the environment, a TOML file and the Environment API, in that order."""
