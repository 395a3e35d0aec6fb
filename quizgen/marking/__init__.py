"""Replay, diagnosis and scores. Nothing here knows a particular exercise."""
