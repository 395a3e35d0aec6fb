"""Exercises that are written as one TOML file, with no Python."""
