"""What every exercise must pass."""
