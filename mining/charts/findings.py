"""Actual against expected: a light picture for each card."""

from mining.charts.style import BLUE, GREY, ORANGE, faded
from mining.text.words import number

_GRID = "display:grid;grid-template-columns:auto 1fr auto;gap:.35em .7em;align-items:center;margin:.3em 0"
_BAR = "height:1.1em;min-width:2px;border-radius:3px;print-color-adjust:exact"


def colour(count: int, expected: float, confirmed: bool) -> str:
    return GREY if not confirmed else BLUE if count > expected else ORANGE


def picture(count: int, expected: float, confirmed: bool = True) -> str:
    """Two bars as HTML, which holds no user's text. A page draws twenty at once, too many for Plotly."""
    bars = [("Actual", count, colour(count, expected, confirmed)), ("By chance", expected, faded(GREY, 0.6))]
    rows = "".join(
        f"<span>{name}</span>"
        f'<div style="{_BAR};background:{fill};width:{value / (max(count, expected) or 1):.1%}"></div>'
        f'<span style="text-align:right">{number(value)} basket{"" if number(value) == "1" else "s"}</span>'
        for name, value, fill in bars
    )
    return f'<div style="{_GRID}">{rows}</div>'
