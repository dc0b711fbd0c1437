"""The one decision on which labels count: the class of interest, or the value that is an event."""

import pandas as pd

from ...base.questions import Answer, Question
from ...base.wording import listing
from .columns import as_list
from .labels import NO, YES, labels, match_label

_MOST_ANSWERS = 30  # a column with more labels than this is unlikely to be the one meant


def class_labels(column: pd.Series, chosen: object) -> list[str]:
    """The labels whose chance is explained. Two classes tell one story: take the second."""
    classes = labels(column)
    if chosen is not None:
        return _matched(chosen, classes, column)
    if len(classes) == 2:
        return classes[1:]
    answers = [
        Answer(f"{label}, against the rest", {"positive_class": label})
        for label in classes[:_MOST_ANSWERS]
    ]
    raise Question(
        f"The target {column.name!r} has {len(classes):,} classes: {listing(classes)}. Which one's "
        "chance should be explained?",
        answers,
    )


def event_labels(column: pd.Series, chosen: object) -> list[str]:
    """The labels that mark an event. Only a yes is obvious: "survived" is no event."""
    values = labels(column)
    if chosen is not None:
        return _matched(chosen, values, column)
    yes = [value for value in values if value.casefold() in YES]
    no = [value for value in values if value.casefold() in NO]
    if no == values:
        raise ValueError(
            f"The event column {column.name!r} is {values[0]!r} in every row, so no row has the "
            "event. Check that it is the right column."
        )
    if len(yes) + len(no) == len(values):
        return yes
    raise Question(
        f"The event column {column.name!r} holds {listing(values)}. Which value means that the "
        "event happened? Rows with any other are taken as censored.",
        [Answer(value, {"positive_class": value}) for value in values[:_MOST_ANSWERS]],
    )


def _matched(chosen: object, classes: list[str], column: pd.Series) -> list[str]:
    found = [match_label(label, classes, str(column.name)) for label in as_list(chosen)]
    if not found:
        raise ValueError(f"positive_class is empty. The choices are {listing(classes)}.")
    return list(dict.fromkeys(found))
