"""From scanned or photographed pages to the writing in each box. It needs the `scan` extra."""
