"""Every exercise and quiz. Select one lesson with ``-k topic``."""

import re
from ast import literal_eval
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from pdlearn.course import ChoiceExercise, FunctionExercise, NumberExercise
from tests.course import catalogue
from tests.course.other_ways import OTHER_WAYS

TOPICS = catalogue.topics(catalogue.LESSONS)
each_topic = pytest.mark.parametrize("topic", TOPICS)


@each_topic
def test_solutions_pass_and_blanks_and_mistakes_fail(topic, subtests):
    for name, exercise in catalogue.exercises(topic).items():
        with subtests.test(name):
            feedback = exercise.check(exercise.right_answer())
            assert feedback.status == "right", feedback
            assert exercise.check(...).status == "blank"
            if isinstance(exercise, FunctionExercise):
                assert exercise.check(lambda *_: ...).status == "blank"
            assert exercise.wrong_answers(), "declare at least one plausible wrong answer"
            for answer, explanation in exercise.wrong_answers().items():
                feedback = exercise.check(answer)
                assert (feedback.status, feedback.message) == ("wrong", explanation), feedback
            assert exercise.hint.strip()
            assert "Solution" in exercise._repr_html_()


@each_topic
def test_quiz_has_four_questions_with_reasons(topic):
    questions = catalogue.quiz(topic).questions
    assert len(questions) >= 4
    assert all(option.reason.strip() for q in questions for option in q.options.values())
    assert len({q.answer for q in questions}) > 1, "the right option is always in one place"


def each_exercise(topic, kind):
    return [item for item in catalogue.exercises(topic).items() if isinstance(item[1], kind)]


def ways_to_write(number, is_share):
    rounded = float(f"{number:.3g}")
    plain = f"{rounded:g}"
    yield from (rounded, np.float32(rounded), np.array([rounded]), pd.Series([rounded]))
    yield from (Fraction(number).limit_denominator(100), Decimal(plain))
    yield from (plain, f"about {plain}", f"{plain} times", plain.replace("-", "−"))
    yield from (f"{rounded:,g}", plain.replace(".", ","))
    if abs(rounded) >= 1000:
        yield literal_eval(f"{rounded:,g}")  # typed without quotes, which makes a tuple
    if is_share:
        yield from (100 * rounded, round(100 * rounded), f"{rounded:.0%}", round(number, 2))


@each_topic
def test_a_right_number_passes_however_it_is_written(topic):
    for name, exercise in each_exercise(topic, NumberExercise):
        for answer in ways_to_write(exercise.right_answer(), exercise.is_share):
            assert exercise.check(answer).status == "right", (name, answer)


@each_topic
def test_an_option_is_known_by_its_letter_or_its_words(topic):
    for name, exercise in each_exercise(topic, ChoiceExercise):
        for letter, option in exercise.question.options.items():
            by_letter = [letter.upper(), f"({letter})", f"{letter}.", f"Option {letter}", [letter]]
            for answer in [*by_letter, option.text, f"({letter}) {option.text}"]:
                assert exercise.check(answer).message == option.reason, (name, answer)


@each_topic
def test_no_choice_names_things_by_letters_of_its_own(topic):
    """A learner who prefers "forest B" answers "B", whichever option that forest is."""
    for name, exercise in each_exercise(topic, ChoiceExercise):
        texts = [exercise.prompt, *(option.text for option in exercise.options)]
        assert not re.search(r"\b[B-D]\b", " ".join(texts)), name


@each_topic
def test_other_right_functions_pass(topic):
    for name, exercise in each_exercise(topic, FunctionExercise):
        for number, answer in enumerate(OTHER_WAYS[exercise.solution.__name__]):
            feedback = exercise.check(answer)
            assert feedback.status == "right", (name, number, feedback)


def test_no_two_quizzes_share_a_key():
    keys = [tuple(q.answer for q in catalogue.quiz(topic).questions) for topic in TOPICS]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("where", ["quizzes", "exercises"])
def test_guessing_by_place_or_length_gets_at_most_half_right(where):
    if where == "quizzes":
        questions = [q for topic in TOPICS for q in catalogue.quiz(topic).questions]
    else:
        questions = [e.question for t in TOPICS for _, e in each_exercise(t, ChoiceExercise)]
    marks = Counter(question.answer for question in questions)
    for question in questions:
        by_length = sorted(question.options.values(), key=lambda option: len(option.text))
        marks["the shortest"] += by_length[0].correct
        marks["the longest"] += by_length[-1].correct
    assert max(marks.values()) <= len(questions) / 2, marks
