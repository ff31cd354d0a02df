"""Reads files: the one reader behind every way in."""

from steptrace.inputs.files.documents import document_from_bytes, read_document
from steptrace.inputs.files.tables import read_table, table_from_bytes

__all__ = ["document_from_bytes", "read_document", "read_table", "table_from_bytes"]
