"""The three kinds of picture, and all their layout."""
