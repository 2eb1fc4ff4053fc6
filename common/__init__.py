"""What every app may use. Nothing here knows of collections, documents or people."""
