"""The sites, and what they share: the server and its guards."""
