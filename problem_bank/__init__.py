"""Named problems and ready papers."""
