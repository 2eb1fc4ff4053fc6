"""Bringing records into a collection: upload, preview, matching, storing and the report."""
