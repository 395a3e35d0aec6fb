"""Read what is handwritten in one box. It needs the `scan` extra."""
