"""Limits that hold through every way in. An algorithm states any lower ones in its own input."""

BODY_BYTES = 4_000_000
UNPACKED_BYTES = 20_000_000
"""All the parts of a workbook, once unzipped."""
ROWS = 10_000
COLUMNS = 200
CELLS = 200_000
NESTING = 64
LABEL_LENGTH = 200
DIGITS = 40
"""Digits in one typed number."""
EXPONENT = 100
"""A typed number other than 0 lies between 10 to the minus this and 10 to this in size."""
ITERATIONS = 10_000
SHOWN_STEPS = 400
"""Steps in one trace. Past it, later sections keep their headings and leave out their substeps."""
