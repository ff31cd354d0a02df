"""Every algorithm, as `<family>/<id>`. A module whose name starts with `_` serves its family alone."""
