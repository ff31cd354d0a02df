"""Questions, marking, fresh problems and quiz files."""
