"""Streamlit reads most text as Markdown. A user's text must pass through `plain` first."""

import re
import string

_PUNCTUATION = re.compile(f"([{re.escape(string.punctuation)}])")
# Streamlit links addresses and swaps `:name:` and `->` for symbols after it has undone the escapes.
_LATE = re.compile(r"(?<=:)(?=//|[\w+/-]+:)|(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=]+(?!\S))", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that shows `text` as typed, on one line."""
    return _PUNCTUATION.sub(r"\\\1", _LATE.sub(_WORD_JOINER, " ".join(str(text).split())))


def bold(text: object) -> str:
    return f"**{plain(text)}**"
