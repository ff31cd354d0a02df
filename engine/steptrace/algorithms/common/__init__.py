"""Working that several families share, each piece with its step."""
