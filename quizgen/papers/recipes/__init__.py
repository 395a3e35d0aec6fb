"""Questions in one TOML file. Such a recipe is read into an `Exercise` like any other; none of its text is ever run."""
