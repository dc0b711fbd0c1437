"""A run as two small files: its table in CSV, and in JSON how it was made."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...base.files import replace_files
from ...base.result import Result
from ...core.effects.replicates import BootstrapEffects
from .recipes import recipe

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMAT_VERSION = 1
BUNDLED = Path(__file__).with_name("results")


@dataclass(frozen=True, repr=False, eq=False)
class Run(Result):
    """The result of a recipe.

    Attributes
    ----------
    table : DataFrame
        For simulation studies: the cells' conditions, then the columns of `Study.measures`.
    record : mapping
        The command, settings, seed, versions and CPU time, and each cell's first case.
    stored : bool
        Whether this was read from files, rather than computed just now.
    """

    table: pd.DataFrame
    record: Mapping[str, Any]
    stored: bool = False

    @property
    def title(self) -> str:
        title = self.record["title"]
        return f"{title} (a stored run)" if self.stored else title

    @property
    def provenance(self) -> str:
        """How the run was made, and how to make it again."""
        record = self.record
        settings = dict(record["settings"])
        if "keys" in record:
            low, high = self.table["n_cases"].min(), self.table["n_cases"].max()
            cases = f"{low:,}" if low == high else f"{low:,} to {high:,}"
            settings = {"cases a cell": cases, **settings}
        facts = [f"{name}: {value}" for name, value in settings.items()]
        facts += [f"seed: {record['seed']}", f"pdlearn {record['pdlearn_version']}"]
        if record["cpu_seconds"] is not None:
            facts.append(f"{record['cpu_seconds'] / 60:,.1f} CPU-minutes")
        opening = "Stored, not computed now" if self.stored else "Settings"
        return f"{opening} ({'; '.join(facts)}). To compute it again: {record['command']}"

    @property
    def notes(self) -> list[str]:
        return [self.provenance]

    def to_frame(self) -> pd.DataFrame:
        """The table, or the recipe's summary of it."""
        summary = getattr(recipe(self.record["name"]), "summary", None)
        return summary(self._annotated()) if summary else self.table.copy()

    def pivot(self, measure: str, column: str = "value") -> pd.DataFrame:
        """One measure of the studies, with a row for each cell and a column for each term."""
        if "keys" not in self.record:
            raise ValueError("This run is not a set of simulation studies. Use to_frame().")
        rows = self.table[self.table["measure"] == measure]
        if rows.empty:
            known = ", ".join(self.table["measure"].unique())
            raise ValueError(f"This run has no measure {measure!r}. The choices are {known}.")
        return rows.set_index([*self.record["keys"], "term"])[column].unstack(sort=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the recipe's own picture, or else every cell's coverage or bias."""
        from ...plots.studies import plot_cells

        return getattr(recipe(self.record["name"]), "plot", plot_cells)(self._annotated(), ax)

    def save(
        self, folder: str | os.PathLike[str], *, overwrite: bool = False, picture: bool = False
    ) -> list[Path]:
        """Write ``NAME.csv``, ``NAME.json`` and perhaps ``NAME.png``, and return their paths.

        If one of them cannot be written, no file in ``folder`` changes.
        """
        contents: dict[str, str | bytes] = {
            ".csv": self.table.to_csv(index=False, float_format="%.6g", lineterminator="\n"),
            ".json": json.dumps(self.record, indent=1) + "\n",
        }
        if picture:
            contents[".png"] = self._png()
        files = claim(folder, self.record["name"], tuple(contents), overwrite=overwrite)
        replace_files(dict(zip(files, contents.values(), strict=True)))
        return files

    def _png(self) -> bytes:
        from matplotlib import pyplot

        figure: Any = self.plot().figure
        stream = BytesIO()
        figure.savefig(stream, format="png", dpi=150)
        pyplot.close(figure)
        return stream.getvalue()

    def _annotated(self) -> pd.DataFrame:
        table = self.table.copy()
        table.attrs = {"seed": self.record["seed"], "settings": self.record["settings"]}
        return table


def load(name: str, *, folder: str | os.PathLike[str] | None = None) -> Run:
    """Read a run that ships with pdlearn, or one that ``pdlearn reproduce`` wrote to ``folder``."""
    recipe(name)  # refuses an unknown name
    file = (BUNDLED if folder is None else Path(folder).expanduser()) / f"{name}.json"
    try:
        record = json.loads(file.read_text(encoding="utf-8"))
        version = record["format_version"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{file} is damaged, or was not written by pdlearn reproduce.") from None
    if version != FORMAT_VERSION:
        raise ValueError(
            f"{file} has format version {version}, and this pdlearn reads version "
            f"{FORMAT_VERSION}. Upgrade pdlearn, or compute the run again."
        )
    table = pd.read_csv(file.with_suffix(".csv"), keep_default_na=False, na_values=[""])
    return Run(table, record, stored=True)


def load_abalone_bootstrap() -> BootstrapEffects:
    """The paper's 5,000 resamples of the abalone data, from the stored run. Its notes say so."""
    stored = load("abalone")
    return recipe("abalone").as_bootstrap(stored._annotated(), stored.provenance)


def claim(
    folder: str | os.PathLike[str], name: str, suffixes: tuple[str, ...], *, overwrite: bool
) -> list[Path]:
    """Make the folder and return the files to write there, unless one of them exists."""
    files = [Path(folder).expanduser() / f"{name}{suffix}" for suffix in suffixes]
    for file in files:
        if os.path.lexists(file) and not overwrite:
            raise FileExistsError(
                f"{file} exists. Choose another folder, or replace it with --overwrite "
                "(in Python, overwrite=True)."
            )
    files[0].parent.mkdir(parents=True, exist_ok=True)
    return files
