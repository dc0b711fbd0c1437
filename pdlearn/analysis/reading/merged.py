"""Merged cells: one that reaches down several records belongs to each of them."""

import io
import zipfile
from xml.etree.ElementTree import iterparse

from .header import Rows

Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and the last (row, column), from 0.
ODS_CONTENT = "content.xml"  # The part of an .ods archive that holds its sheets.
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def fill_merged(rows: Rows, merges: list[Merge], start: int, notes: list[str]) -> None:
    """Repeat each merged cell down the rows that it covers, from row ``start`` on."""
    downward = [
        (first, last, j)
        for (first, j), (last, _) in merges
        if start <= first < min(last, len(rows)) and j < len(rows[first])
    ]
    for first, last, j in downward:
        for row in rows[first + 1 : last + 1]:
            if any(cell != "" for cell in row):
                row[j] = rows[first][j]
    if downward:
        notes.append("Repeated each merged cell in the rows that it covers.")


def merges_in_ods(archive: zipfile.ZipFile, sheet: str) -> list[Merge]:
    """The cells of one sheet that span several rows, which calamine does not give for ``.ods``."""
    content = archive.read(ODS_CONTENT)
    if b"number-rows-spanned" not in content:
        return []
    merges: list[Merge] = []
    i = 0
    for _, element in iterparse(io.BytesIO(content)):  # Each element comes once it has ended.
        if element.tag == f"{_ODS}table-row":
            j = 0
            for cell in element:
                n_columns = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if (n_rows := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    merges += [((i, k), (i + n_rows - 1, k)) for k in range(j, j + n_columns)]
                j += n_columns
            i += int(element.get(f"{_ODS}number-rows-repeated", 1))
            element.clear()
        elif element.tag == f"{_ODS}table":
            if element.get(f"{_ODS}name") == sheet:
                break
            merges = []
            i = 0
    return merges
