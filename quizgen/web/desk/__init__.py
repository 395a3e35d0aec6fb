"""The marking desk: the site at which markers settle, mark and return an exam's scripts."""
