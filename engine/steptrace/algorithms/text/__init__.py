"""Words, documents and their vectors."""
