"""Exports for learning management systems."""
