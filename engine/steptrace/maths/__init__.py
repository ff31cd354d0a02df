"""Numbers, terms that remember their working, their notation, and exact linear algebra."""
