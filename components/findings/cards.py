"""Findings and bundles drawn as a grid of cards.

A card's body is one piece of HTML, because a dozen Streamlit elements in each of twenty cards are slow to
redraw. It takes its font and text colour from the theme.
"""

from collections.abc import Sequence
from html import escape

import streamlit as st

from components.findings import tables
from components.text import plain
from components.widgets import forms, views
from mining.analysis.bundles.cards import BundleCard
from mining.analysis.findings.browsing import findings_within
from mining.analysis.findings.cards import Amount, Card
from mining.charts.findings import PALE, bars, colour, picture
from mining.charts.style import BLUE, ORANGE
from mining.study import Study

_COLUMNS = 2
_ROW = "display:flex;gap:.4em .9em"
_FAINT = "font-size:.875em;opacity:.75"


def grid(cards: Sequence[Card | BundleCard], study: Study | None = None) -> None:
    """The cards, to be read across. Given their study, each can be pinned."""
    for place, card in enumerate(cards):
        if place % _COLUMNS == 0:
            columns = st.columns(_COLUMNS)
        with columns[place % _COLUMNS].container(border=True, height="stretch", gap="xsmall"):
            if isinstance(card, Card):
                finding(card, study, f"finding {place}")
            elif study:
                _bundle(card, study, f"bundle {place}")


def finding(card: Card, study: Study | None, key: str) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.subheader(plain(card.title), anchor=False)
        if study:
            views.pin(study.pin("finding", items=card.items), key, size="small")
        elif not card.confirmed:
            st.badge("Unconfirmed", color="gray")
    tone = colour(card.count, card.expected, card.confirmed)
    words, meaning = card.verdict or ("", "")
    st.html(
        _opening(card.categories, card.ratio if card.confirmed else "", tone, card.sentence)
        + picture(card.count, card.expected, card.confirmed)
        + (_remark(words, meaning) if words else "")
        + _faint(card.detail if words else f"{card.detail} {meaning}")
        + _money(card.amounts, card.footnote)
    )


def _bundle(card: BundleCard, study: Study, key: str) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.subheader(plain(card.title), anchor=False)
        views.pin(study.pin("bundles", items=card.items), key, size="small")
    st.html(
        _opening(card.pieces, card.share, BLUE, card.sentence)
        + bars((*bar, fill) for bar, fill in zip(card.bars, (BLUE, ORANGE, PALE), strict=True))
        + _remark("A bundle.", card.short)
        + _money(card.amounts, card.footnote)
    )
    with forms.menu("Its pairs", ":material/unfold_more:", key=f"pairs of {key}", type="tertiary") as is_open:
        if is_open:
            tables.table(findings_within(study, card.items), brief=True, width=680)


def _opening(under_title: str, figure: str, tone: str, sentence: str) -> str:
    large = f'<b style="font-size:2.2em;line-height:1;color:{tone}">{figure}</b>' if figure else ""
    return (
        f'{_faint(under_title)}<div style="{_ROW};align-items:center;margin:.4em 0 .7em">'
        f"{large}<span>{escape(sentence)}</span></div>"
    )


def _remark(words: str, meaning: str) -> str:
    return f'<div style="margin:.5em 0 .3em"><b>{escape(words)}</b> {escape(meaning)}</div>'


def _faint(text: str) -> str:
    return f'<div style="{_FAINT}">{escape(text)}</div>'


def _money(amounts: list[Amount], footnote: str) -> str:
    figures = "".join(map(_amount, amounts))
    style = f"{_ROW};column-gap:2.5em;flex-wrap:wrap;margin-bottom:.3em"
    return f'<div style="{style}">{figures}</div>{_faint(footnote)}'


def _amount(amount: Amount) -> str:
    return (
        f'<div title="{escape(amount.meaning)}" style="margin-top:.7em;line-height:1.35">'
        f'<div style="font-size:.875em">{escape(amount.label)}</div>'
        f'<b style="font-size:1.35em">{escape(amount.sales)}</b> <span style="{_FAINT}">{amount.mark}</span>'
        f"{_faint(amount.margin)}</div>"
    )
