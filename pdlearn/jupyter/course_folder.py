"""Find the course's original files, and copy them to a learner's folder without overwriting any."""

from pathlib import Path

from ..base.files import replace_file

FIRST_LESSON = "notebooks/00_start_here.ipynb"
OWN_DATA_LESSON = "notebooks/13_your_own_data.ipynb"
NEW_FOLDER = "pdlearn-course"
_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "bundled"  # a wheel holds notebooks/ and docs/ here


def course_source() -> Path:
    """The folder that holds the original ``notebooks/`` and ``docs/``."""
    return _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent


def default_folder(source: Path) -> Path:
    """The course that the user is standing in, or the checkout, or else a new folder."""
    if is_course(Path()):
        return Path()
    if Path.cwd().name == "notebooks" and is_course(Path("..")):
        return Path("..")
    return Path(NEW_FOLDER) if source == _BUNDLED else source


def is_course(folder: Path) -> bool:
    """Whether a folder holds a copy of the course. One lesson may have been renamed."""
    return any((folder / lesson).is_file() for lesson in (FIRST_LESSON, OWN_DATA_LESSON))


def copy_course(source: Path, folder: Path) -> list[str]:
    """Copy the files that ``folder`` lacks. Return the names of those that differ there."""
    kept = []
    for path in sorted([*source.glob("notebooks/**/*"), *source.glob("docs/**/*")]):
        name = path.relative_to(source)
        if path.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        target = folder / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            replace_file(target, path.read_bytes())  # writable, even if the package is read-only
        elif target.read_bytes() != path.read_bytes():
            kept.append(name.as_posix())
    return kept
