"""Says what builds hold and weigh: for the terminal, and as JSON, CSV, Markdown and HTML."""
