"""Search, logic and inference."""
