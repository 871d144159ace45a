"""Findings drawn as a grid of cards.

A card's body is one piece of HTML, because a dozen Streamlit elements in each of twenty cards are slow to
redraw. It takes its font and text colour from the theme.
"""

from html import escape

import streamlit as st

from components.text import plain
from components.widgets import views
from mining.analysis.findings.cards import Amount, Card
from mining.charts.findings import colour, picture
from mining.study import Study

_COLUMNS = 2
_ROW = "display:flex;gap:.4em .9em"
_FAINT = "font-size:.875em;opacity:.75"


def grid(cards: list[Card], study: Study | None = None) -> None:
    """The cards, to be read across. Given their study, each can be pinned."""
    for place, card in enumerate(cards):
        if place % _COLUMNS == 0:
            columns = st.columns(_COLUMNS)
        with columns[place % _COLUMNS].container(border=True, height="stretch", gap="xsmall"):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.subheader(plain(card.title), anchor=False)
                if study:
                    views.pin(study.pin("finding", items=card.items), f"finding {place}", size="small")
                elif not card.confirmed:
                    st.badge("Unconfirmed", color="gray")
            st.html(_body(card))


def _body(card: Card) -> str:
    tone = colour(card.count, card.expected, card.confirmed)
    ratio = (
        f'<b style="font-size:2.2em;line-height:1;color:{tone}">{card.ratio}</b>' if card.confirmed else ""
    )
    sentence, amounts = f"<span>{escape(card.sentence)}</span>", "".join(map(_amount, card.amounts))
    words, meaning = card.verdict or ("", "")
    return (
        f'<div style="{_FAINT};margin-bottom:.6em">{escape(card.categories)}</div>'
        f'<div style="{_ROW};align-items:center;margin-bottom:.7em">{ratio}{sentence}</div>'
        f"{picture(card.count, card.expected, card.confirmed)}"
        f'<div style="margin:.5em 0"><b>{escape(words)}</b> {escape(meaning)}</div>'
        f'<div style="{_FAINT}">{escape(card.detail)}</div>'
        f'<div style="{_ROW};flex-wrap:wrap;justify-content:space-between">{amounts}</div>'
        f'<div style="{_FAINT};margin-top:.3em">{escape(card.footnote)}</div>'
    )


def _amount(amount: Amount) -> str:
    return (
        f'<div title="{escape(amount.meaning)}" style="margin-top:.7em;line-height:1.35">'
        f'<div style="font-size:.875em">{escape(amount.label)}</div>'
        f'<b style="font-size:1.35em">{escape(amount.sales)}</b> <span style="{_FAINT}">{amount.mark}</span>'
        f'<div style="{_FAINT}">{escape(amount.margin)}</div></div>'
    )
