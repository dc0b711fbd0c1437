"""Formats that name their columns and state their types: Stata, SPSS, Parquet and JSON."""

import io
import json
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd

from .cells import text_of, tidy, tidy_column
from .codes import FEW, LONG_CODE
from .columns import note_missing
from .options import Options
from .source import check_size

_BYTES_PER_NUMBER = 8


def _stata(data: bytes) -> pd.DataFrame:
    return pd.read_stata(io.BytesIO(data), order_categoricals=False)


def _spss(data: bytes) -> pd.DataFrame:
    read = _extra("pyreadstat", "SPSS").read_sav
    _, about = read(io.BytesIO(data), metadataonly=True)
    _check_cells((about.number_rows or 0) * about.number_columns)
    table, _ = read(io.BytesIO(data), dates_as_pandas_datetime=True)
    for name, labels in about.variable_value_labels.items():
        # pyreadstat can apply the labels, but would sort the levels by their spelling.
        levels = {code: labels.get(code, code) for code in sorted(table[name].dropna().unique())}
        table[name] = pd.Categorical(table[name].map(levels), list(dict.fromkeys(levels.values())))
    return table


def _parquet(data: bytes) -> pd.DataFrame:
    about = _extra("pyarrow.parquet", "Parquet").read_metadata(io.BytesIO(data))
    _check_cells(about.num_rows * about.num_columns)
    unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    check_size(unpacked, "The file, unpacked,")
    table = pd.read_parquet(io.BytesIO(data))
    return table.reset_index() if any(table.index.names) else table


def _json_lines(data: bytes) -> pd.DataFrame:
    records = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            records.append(json.loads(line, parse_int=_whole) if line.strip() else {})
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not one JSON object ({error.msg}).") from None
    return pd.json_normalize([record for record in records if record])


def _whole(digits: str) -> int | str:
    """Beside a missing value, pandas would round a long code to a float."""
    return int(digits) if len(digits) < LONG_CODE else digits


READERS: dict[str, Callable[[bytes], pd.DataFrame]] = {
    ".dta": _stata,
    ".sav": _spss,
    ".zsav": _spss,
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
}


def read_typed(data: bytes, suffix: str, options: Options, notes: list[str]) -> pd.DataFrame:
    """Return the file's columns, indexed by row number. Its text is still to be interpreted."""
    try:
        table = READERS[suffix](data)
    except MemoryError:
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise ValueError(f"The file cannot be read as {suffix}: {error}") from None
    if table.empty:
        raise ValueError("The file has no rows of data.")
    table = table.rename(columns=lambda name: tidy(str(name)))
    if table.columns.has_duplicates:
        raise ValueError(f"The name {table.columns[table.columns.duplicated()][0]!r} is repeated.")
    table.index = pd.RangeIndex(1, len(table) + 1)
    table = table.drop(list(options.skip_rows), errors="ignore")
    return pd.DataFrame({name: _plain(table[name], options, notes) for name in table})


def _plain(column: pd.Series, options: Options, notes: list[str]) -> pd.Series:
    """A column as numbers, dates, a labelled category, or cells of text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.remove_unused_categories()
        levels = column.cat.categories
        n_unlabelled = sum(not isinstance(level, str) for level in levels)
        if not FEW < n_unlabelled < len(levels):  # Else a measurement with a labelled code.
            return _category(column, options, notes)
    elif column.name not in options.text_columns:
        if column.dtype == np.float32:
            return column.astype(str).astype(float)  # 0.1, and not 0.10000000149.
        if column.dtype.kind in "iuf":
            return column.astype(float if column.hasnans or column.dtype.kind == "f" else np.int64)
        if column.dtype.kind in "mM":
            return column
    return tidy_column(column.astype(object).map(tidy, na_action="ignore").astype(object))


def _category(column: pd.Series, options: Options, notes: list[str]) -> pd.Series:
    labels = [text_of(tidy(level)) for level in column.cat.categories]
    codes = {text_of(code) for code in options.missing}
    texts = column.astype(object).map(dict(zip(column.cat.categories, labels, strict=True)))
    note_missing(texts[texts.isin(codes)], notes)
    kept = [label for label in dict.fromkeys(labels) if label not in codes]
    return texts.mask(texts.isin(codes)).astype(pd.CategoricalDtype(kept, column.cat.ordered))


def _check_cells(n_cells: int) -> None:
    check_size(_BYTES_PER_NUMBER * n_cells, "The file, unpacked,", memory_per_byte=4)


def _extra(module: str, kind: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise ValueError(
            f"{kind} files need the extra 'formats'. In pdlearn's folder, run: "
            f'{sys.executable} -m pip install -e ".[formats]"'
        ) from None
