"""What documents, members and sets of members say, as counts."""
