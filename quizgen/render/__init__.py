"""From problems to pages: Jinja2, then Markdown with LaTeX, then HTML, Typst or plain text."""
