"""Which names on papers are one person. No Django, so that the file commands can use it."""
