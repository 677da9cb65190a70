"""Tables as people save them: one reader for all formats, and one writer of CSV."""

from lmkb.formats.tables.columns import Column, Row
from lmkb.formats.tables.reading import read_table
from lmkb.formats.tables.writing import TableWriter, write_table

__all__ = ["Column", "Row", "TableWriter", "read_table", "write_table"]
