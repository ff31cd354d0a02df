"""What the logic algorithms share: one grammar, unification, clause form and a search for small worlds."""
