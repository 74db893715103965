"""Users' tables (CSV, TSV, XLSX, JSON and SemEval XML), read into sentences and dialogues."""

from core.data.tables.items import BadRow, Row
from core.data.tables.reading import read_examples, read_rows

__all__ = ["BadRow", "Row", "read_examples", "read_rows"]
