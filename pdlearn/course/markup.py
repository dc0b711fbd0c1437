"""HTML for exercises and quizzes. It needs no kernel and takes its colours from the page."""

import re
from html import escape
from inspect import cleandoc


def inline(text: str) -> str:
    """Escaped text, with `code` and **bold** marked up. The page renders $mathematics$."""
    html = escape(" ".join(text.split()), quote=False)
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", html)
    return re.sub(r"(?<![\w)])\*\*(\S.*?)\*\*", r"<b>\1</b>", html)


def paragraphs(text: str) -> str:
    """Text whose paragraphs are separated by blank lines."""
    parts = cleandoc(text).split("\n\n")
    return "".join(f'<p style="margin: 0.4em 0">{inline(part)}</p>' for part in parts if part)


def code(text: str) -> str:
    """Text shown exactly as it is."""
    return f'<pre style="margin: 0.4em 0; white-space: pre-wrap">{escape(text)}</pre>'


def folded(label: str, html: str) -> str:
    """HTML that stays hidden until its label is clicked."""
    return (
        f'<details style="margin: 0.3em 0"><summary style="cursor: pointer">{inline(label)}'
        f'</summary><div style="margin-left: 1.2em">{html}</div></details>'
    )


def box(html: str, colour: str) -> str:
    """HTML set off by a coloured rule."""
    return (
        f'<div style="border-left: 4px solid {colour}; padding: 0.1em 0.9em; margin: 0.5em 0; '
        f'max-width: 56em">{html}</div>'
    )
