"""From a record to its candidate phrases, shared by every method."""
