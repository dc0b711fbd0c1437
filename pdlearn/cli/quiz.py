"""Export the lessons' quizzes for a learning platform (for instructors).

FILE's ending chooses the format: .xml is Moodle XML, .gift is GIFT, .zip is QTI 1.2 (for Canvas),
and .csv is a spreadsheet.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..jupyter.course_folder import course_source


def configure(parser: ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--lessons", nargs="+", type=int, metavar="N", help="default: all")


def run(arguments: Namespace) -> None:
    """Write the bank."""
    from ..course.bank import FORMATS, collect
    from ..course.handouts import write_new

    path = arguments.file.expanduser()
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"End the file's name with one of {', '.join(FORMATS)}; got {path.name}.")
    bank = collect(course_source() / "notebooks", arguments.lessons)
    write_new({path: FORMATS[path.suffix.lower()](bank)})
    print(f"Wrote {sum(len(quiz.questions) for quiz in bank)} questions to {path}.")
