"""LaTeX: prose, lines of working, figures and the handout."""
