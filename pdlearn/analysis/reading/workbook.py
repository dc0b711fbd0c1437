"""Take the cells of one sheet from a workbook."""

import datetime
import io
import re
import zipfile
import zlib
from xml.etree.ElementTree import ParseError

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...base.limits import require_memory
from ...base.questions import Question
from .cells import CellValue, quoted, tidy
from .codes import decimal_mark
from .header import TOP_ROWS, find_header
from .layout import Cells
from .merged import ODS_CONTENT, fill_merged, merges_in_ods
from .options import Options, answers_for
from .source import check_size

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BYTES_PER_CELL = 100
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')


def read_workbook(data: bytes, suffix: str, options: Options, notes: list[str]) -> Cells:
    """Return the cells of the sheet asked for, or of the only one that holds a table."""
    is_ods = False
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            _require_room(archive)
            is_ods = ODS_CONTENT in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _choose_sheet(book, options.sheet, not is_ods, notes)
        merges = merges_in_ods(archive, sheet.name) if is_ods else sheet.merged_cell_ranges
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError) as error:
        raise ValueError(
            f"The file is not a readable {suffix[1:]} workbook ({error}). Save it again as xlsx "
            "or CSV, without a password."
        ) from None
    rows = [
        [_cell(value) for value in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    top = rows[: TOP_ROWS + (options.header_row or 0)]
    start, header = find_header(top, options.header_row, notes)
    fill_merged(rows, merges, start, notes)
    body = pd.DataFrame(rows[start:], index=range(start + 1, len(rows) + 1), dtype=object)
    mark = options.decimal or decimal_mark(zip(*top[start:], strict=True))
    return Cells(top, start, header, body, mark, {})


def _cell(value: object) -> CellValue:
    if isinstance(value, datetime.timedelta) and value >= datetime.timedelta(0):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return tidy(getattr(value, "value", value))  # An error such as #N/A keeps its text there.


def _require_room(archive: zipfile.ZipFile) -> None:
    """Judge the unpacked size from the archive's directory and each sheet's stated extent."""
    unpacked = sum(part.file_size for part in archive.filelist)
    check_size(unpacked, "The workbook, unpacked,", memory_per_byte=4)
    remedy = "Delete the far-off cells that you do not need, or save it as CSV."
    for part in archive.filelist:
        with archive.open(part) as stream:
            if last := _LAST_CELL.search(stream.read(4096)):
                width = sum((c - ord("@")) * 26**i for i, c in enumerate(last[1][::-1]))
                what = f"A sheet that reaches cell {last[1].decode()}{last[2].decode()}"
                require_memory(_BYTES_PER_CELL * width * int(last[2]), what, remedy)


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | int | None, with_merges: bool, notes: list[str]
) -> CalamineSheet:
    names = [about.name for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    labels = {name + (" (hidden)" if name in hidden else ""): name for name in names}
    if not names:
        raise ValueError("The workbook has no sheet of cells.")
    if wanted is None:
        candidates = [name for name in names if name not in hidden] or names
    elif wanted in names:
        candidates = [str(wanted)]
    else:  # A number may come as text, from a command line.
        candidates = [name for number, name in enumerate(names, 1) if str(number) == str(wanted)]
    if not candidates:
        raise Question(f"There is no sheet {wanted!r}.", answers_for("sheet", labels))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=with_merges) for name in candidates]
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1]
    if len(tables) > 1:
        text = f"The sheets {quoted(sheet.name for sheet in tables)} each hold a table."
        raise Question(f"{text} Which one is the data?", answers_for("sheet", labels))
    chosen = tables[0] if tables else max(sheets, key=lambda sheet: sheet.height)
    if others := [name for name in names if name != chosen.name]:
        notes.append(f"Read the sheet {chosen.name!r}, and not {quoted(others)}.")
    return chosen
