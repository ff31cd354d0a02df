"""What to say under a table that shows only its beginning."""


def first_of(most: int, whole: int, things: str = "") -> str:
    """As in "The first 10 of 1,500 words.", or nothing where all of them fit."""
    counted = f"{whole:,} {things}".strip()
    return f"The first {most} of {counted}." if most < whole else ""
