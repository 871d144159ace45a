"""Actual against expected: a light picture for each card."""

from collections.abc import Iterable

from mining.charts.style import BLUE, GREY, ORANGE, faded
from mining.text.words import number

PALE = faded(GREY, 0.6)
_GRID = "display:grid;grid-template-columns:auto 1fr auto;gap:.35em .7em;align-items:center;margin:.3em 0"
_BAR = "height:1.1em;min-width:2px;border-radius:3px;print-color-adjust:exact"


def colour(count: int, expected: float, confirmed: bool) -> str:
    return GREY if not confirmed else BLUE if count > expected else ORANGE


def picture(count: int, expected: float, confirmed: bool = True) -> str:
    """Two bars as HTML, which holds no user's text. A page draws twenty at once, too many for Plotly."""
    most = max(count, expected) or 1
    shown = [("Actual", count, colour(count, expected, confirmed)), ("By chance", expected, PALE)]
    return bars(
        (name, value / most, f"{number(value)} basket{'' if number(value) == '1' else 's'}", fill)
        for name, value, fill in shown
    )


def bars(rows: Iterable[tuple[str, float, str, str]]) -> str:
    """Bars as HTML, each from its name, share of the width, figure and colour. None is a user's text."""
    drawn = "".join(
        f'<span>{name}</span><div style="{_BAR};background:{fill};width:{share:.1%}"></div>'
        f'<span style="text-align:right">{text}</span>'
        for name, share, text, fill in rows
    )
    return f'<div style="{_GRID}">{drawn}</div>'
