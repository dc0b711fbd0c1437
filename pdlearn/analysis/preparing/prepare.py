"""A table made ready for analysis, with a record of all that was set aside or changed."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...base.arrays import Floats
from ...base.table import as_frame, has_names
from . import missing_codes, names, weak_points
from .choices import Choices, Record, read_choices
from .columns import as_list, reading_options, typed, typed_as_labels
from .features import Feature, Unusable, make_feature
from .giveaways import check_giveaway
from .group_signs import Grouping
from .groups import Groups, choose_groups, find_groupings, outside_groups, read_groups
from .identifiers import identifier_reason
from .labels import as_labels
from .rows import one_row_per_case, rows_with_target
from .target import Target, check_times, read_target
from .weights import ask_about_weights, describe_weights

MOST_FEATURES = 1000


@dataclass(frozen=True, eq=False)
class PreparedTable:
    """The rows and columns to analyse, and how they came from the table given."""

    target: Target
    X: pd.DataFrame
    weights: pd.Series | None
    groups: Groups | None
    origins: dict[str, pd.Timestamp]  # for features that were dates
    n_rows_given: int
    record: Record
    source: dict[str, Any]  # the path and options of read_table, if that made the table
    choices: Choices  # with those that were left open now settled

    @property
    def size(self) -> str:
        """The rows and features used, in words."""
        n_rows, n_features = self.X.shape
        rows = f"{n_rows:,} rows"
        if n_rows < self.n_rows_given:
            rows = f"{n_rows:,} of {self.n_rows_given:,} rows"
        if self.groups is not None:
            rows += f" in {self.groups.count:,} groups"
        return f"{rows} and {n_features:,} {'feature' if n_features == 1 else 'features'}"

    @property
    def setting(self) -> list[str]:
        """The notes that say what was analysed: classes, groups, weights and possible labels."""
        return [*filter(None, [self.target.definition]), *self.record.design]

    @property
    def design(self) -> dict[str, Any]:
        """The weights and groups, as a forest's ``fit`` takes them."""
        codes = None if self.groups is None else self.groups.codes
        return {"sample_weight": self.weights, "groups": codes}


def prepare(table: pd.DataFrame, target: Any, *, seed: int, **options: Any) -> PreparedTable:
    """Choose the rows and features, or raise a `Question`. The options are those of `analyze`."""
    given = _with_plain_labels(table)
    choices = read_choices(given, target, **options)
    record = Record(notes=list(given.attrs.get("notes", [])))
    record.set_aside = dict.fromkeys(choices.drop, "You asked to leave it out.")
    columns, column_notes = _typed_columns(given, choices)
    for name in choices.outcome + choices.design:
        record.notes += column_notes.get(name, [])
    _check_outcome(columns, choices, given.attrs)

    candidates = _candidates(columns, choices, record)
    unsettled = [name for name in candidates if name not in choices.keep + choices.categories]
    ask_about_weights(columns[choices.outcome + candidates], unsettled, choices)
    rows = rows_with_target(columns, choices, record).copy()
    groupings = find_groupings(rows, candidates, _as_numbers(rows[choices.target]), choices)
    was_open = choices.groups is None
    choices = replace(choices, groups=choose_groups(groupings, choices))
    candidates = outside_groups(rows, candidates, groupings, choices, record)
    for name in candidates:
        if rows[name].dtype.kind == "f" and _holds_labels(name, groupings, choices):
            rows[name] = as_labels(rows[name])

    rows = one_row_per_case(rows, choices, seed, record)
    goal = read_target(rows, choices, record.notes)
    features = _features(rows[candidates], goal, choices, column_notes, record)
    X = pd.DataFrame({name: feature.values for name, feature in features.items()})
    groups = read_groups(rows, X, pd.DataFrame(goal.y), choices, record, was_found=was_open)
    require_features(choices.features, X, record)
    _record_weak_points(X, goal, choices, record)
    if choices.weights:
        record.design.append(describe_weights(rows[choices.weights]))
    record.notes = list(
        dict.fromkeys([*filter(None, [goal.definition]), *record.design, *record.notes])
    )
    record.set_aside = {name: record.set_aside[name] for name in given if name in record.set_aside}
    return PreparedTable(
        target=goal,
        X=X,
        weights=rows[choices.weights] if choices.weights else None,
        groups=groups,
        origins={name: f.origin for name, f in features.items() if f.origin is not None},
        n_rows_given=int(columns[choices.frequency].sum()) if choices.frequency else len(given),
        record=record,
        source={key: given.attrs[key] for key in ("path", "options") if key in given.attrs},
        choices=replace(
            choices,
            at_time=goal.at_time,
            positive_class=goal.label if len(goal.positive) == 1 else list(goal.positive) or None,
        ),
    )


def _with_plain_labels(table: pd.DataFrame) -> pd.DataFrame:
    """The table with text for column names, and a distinct number for each row."""
    if not has_names(table):
        raise TypeError(
            f"analyze takes a DataFrame, not {type(table).__name__}. For a file, pass "
            "pdl.read_table(path)."
        )
    table = as_frame(table)
    table = as_frame(table.set_axis([str(name) for name in table.columns], axis=1))
    numbered = table.index.dtype.kind == "i" and table.index.is_unique
    return table if numbered else table.reset_index(drop=True)


def _typed_columns(
    table: pd.DataFrame, choices: Choices
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Each column in its type, and the notes on each: these matter only if it is used."""
    n_features = table.shape[1] - len({*choices.outcome, *choices.design, *choices.drop})
    if n_features > MOST_FEATURES:
        raise ValueError(
            f"The table has {n_features:,} features, and the limit is {MOST_FEATURES:,}. "
            "Choose those that bear on your question, without looking at the target."
        )
    options = reading_options(table, choices.reading)
    table = pd.DataFrame(table)
    table.attrs = {}  # pandas would copy the notes with every column that is taken
    columns = {}
    notes: dict[str, list[str]] = {name: [] for name in table}
    for name, said in notes.items():
        column = missing_codes.without_codes(table[name], choices.missing_codes.get(name, []), said)
        if name == choices.groups or name in choices.categories:
            columns[name] = typed_as_labels(column, options, said)
        elif name not in choices.drop:
            columns[name] = typed(column, options, said)
        elif names.is_identifier(name) or names.is_unit(name):  # it may still show groups
            read = typed if column.dtype.kind in "iuf" else typed_as_labels
            columns[name] = read(column, options, said)
    return pd.DataFrame(columns), notes


def _check_outcome(columns: pd.DataFrame, choices: Choices, source: dict[Any, Any]) -> None:
    """Ask about values of the target and the event that may be codes, or cannot be times."""
    if choices.event is not None:
        check_times(columns, choices.target, source)
    wanted = as_list(choices.positive_class)
    for name in choices.outcome:
        if name not in choices.missing_codes:
            missing_codes.ask_about(columns[name], as_outcome=True, real=wanted)


def _candidates(columns: pd.DataFrame, choices: Choices, record: Record) -> list[str]:
    """The columns that have no other role, and are not mere identifiers."""
    candidates = []
    for name, column in columns.items():
        if name in choices.outcome + choices.design + choices.drop:
            continue
        if name not in choices.keep and (reason := identifier_reason(column)):
            record.set_aside[name] = reason
        else:
            candidates.append(name)
    return candidates


def _as_numbers(target: pd.Series) -> Floats:
    """Any target as numbers, good enough to see whether the rows of a group are alike."""
    is_number = target.dtype.kind == "f"
    return (target if is_number else target == target.mode().iloc[0]).to_numpy(float)


def _holds_labels(name: str, groupings: list[Grouping], choices: Choices) -> bool:
    """Whether a feature's numbers only name things, as those of clinic_id do."""
    marks_groups = any(g.name == name and g.is_certain for g in groupings)
    return marks_groups or (names.is_identifier(name) and name not in choices.keep)


def _features(
    rows: pd.DataFrame,
    target: Target,
    choices: Choices,
    column_notes: dict[str, list[str]],
    record: Record,
) -> dict[str, Feature]:
    """Prepare each candidate, or record why it was set aside."""
    features = {}
    for name, column in rows.items():
        notes = list(column_notes[name])
        try:
            feature = make_feature(column, notes)
            check_giveaway(feature.values, target, name in choices.keep, rows.shape[1], record)
        except Unusable as reason:
            record.set_aside[name] = str(reason)
            continue
        if name not in choices.missing_codes:
            missing_codes.ask_about(column, as_outcome=False)
        features[name] = feature
        record.notes += notes
    if not features:
        reasons = " ".join(f"{name}: {why}" for name, why in list(record.set_aside.items())[:8])
        raise ValueError(f"No column is left to explain {target.name!r} with. {reasons}".strip())
    return features


def require_features(wanted: list[str], X: pd.DataFrame, record: Record) -> None:
    """Refuse a column that is not among the features, and say why it is not."""
    for name in wanted:
        if name not in X:
            reason = record.set_aside.get(name, "It has another role.")
            raise ValueError(f"Column {name!r} is not among the features. {reason}")


def _record_weak_points(X: pd.DataFrame, target: Target, choices: Choices, record: Record) -> None:
    record.design += weak_points.possible_labels(X)
    record.warnings += weak_points.too_few(X, target)
    if not (choices.groups or choices.frequency):
        record.warnings += weak_points.repeated_rows(X, target)
