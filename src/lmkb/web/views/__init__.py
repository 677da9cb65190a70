"""What each page says. A view is both a template's context and the page's JSON."""
