"""The default method: a learned score for each candidate of a document."""
