"""Turn a file's bytes into text."""

import io
import re

import chardet

from ...base.questions import Question
from .cells import quoted
from .options import answers_for

ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Vietnamese": "cp1258",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "cp950",
    "Western, from an old Macintosh": "mac_roman",
    "Western, from MS-DOS": "cp850",
}
# With more code pages to choose from, chardet misreads many Western tables.
_CANDIDATES = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """Return the text, with plain line ends and no byte-order mark, padding or end-of-file mark."""
    name = encoding or _detect(data)
    answers = answers_for("encoding", ENCODINGS)
    if name is None:
        raise Question("The file is not text, unless it is in one of these encodings.", answers)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), name).read()
    except (UnicodeError, LookupError) as error:
        raise Question(f"The file cannot be read as {name} ({error}).", answers) from None
    if encoding is None and name == "Windows-1252":
        notes.append(
            f"Read the text as Western European, in which it says {_accented_words(text)}. If "
            "any letter is wrong, save the file as UTF-8 or pass encoding=."
        )
    return text.removeprefix("\ufeff").replace("\0", "").replace("\x1a", "")


def _detect(data: bytes) -> str | None:
    return chardet.detect(
        data, max_bytes=len(data), include_encodings=_CANDIDATES, no_match_encoding=None
    )["encoding"]


def _accented_words(text: str) -> str:
    """The first few words that another encoding would spell differently."""
    letter = re.search(r"[^\0-\x7f]", text)
    start = max(letter.start() - 20, 0) if letter else 0
    words = re.split(r'[\s,;|"]', text[start : start + 2000])
    return quoted(list(dict.fromkeys(word for word in words if not word.isascii()))[:3])
