"""What the pages are built with: templates, forms, cookies, formatting and Markdown."""
