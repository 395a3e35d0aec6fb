"""Paper files, the bank, and the drawing and checking of questions."""
