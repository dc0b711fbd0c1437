"""Read tables from files as people save them."""

from .decoding import ENCODINGS
from .read import SUFFIXES, read_table, row_in_file

__all__ = ["ENCODINGS", "SUFFIXES", "read_table", "row_in_file"]
