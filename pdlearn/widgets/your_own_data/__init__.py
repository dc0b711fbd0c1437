"""Explorers for the lesson on analysing a file of one's own."""

from .analysis import Analysis
from .giveaway import Giveaway

__all__ = ["Analysis", "Giveaway"]
