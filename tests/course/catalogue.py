"""Finds the lessons' explorers, exercises and quizzes, so that no list of them has to be kept.

A lesson's topic is its notebook's name without the number. It names the lesson's module in
``pdlearn.widgets`` and in ``pdlearn.course.lessons``.
"""

import pkgutil
from importlib import import_module

from pdlearn.course import Exercise
from pdlearn.widgets.base import Explorer

WIDGETS = "pdlearn.widgets"
LESSONS = "pdlearn.course.lessons"


def topics(package):
    """The public modules of ``WIDGETS`` or ``LESSONS``, found without importing them."""
    modules = pkgutil.iter_modules(import_module(package).__path__)
    return [module.name for module in modules if module.name != "base" and module.name[0] != "_"]


def explorers(topic):
    """The public explorers that a topic's module defines."""
    module = import_module(f"{WIDGETS}.{topic}")
    return [
        member
        for name, member in vars(module).items()
        if isinstance(member, type)
        and issubclass(member, Explorer)
        and member.__module__.startswith(module.__name__)
        and not name.startswith("_")
    ]


def exercises(topic):
    """A topic's exercises by name, in the order written."""
    members = vars(import_module(f"{LESSONS}.{topic}"))
    return {name: member for name, member in members.items() if isinstance(member, Exercise)}


def quiz(topic):
    """A topic's quiz."""
    return import_module(f"{LESSONS}.{topic}").quiz
