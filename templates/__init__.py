"""Templates, styles and translations."""
