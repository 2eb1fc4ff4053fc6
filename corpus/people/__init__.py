"""A collection's people as they are stored, and what managers decide about them."""
