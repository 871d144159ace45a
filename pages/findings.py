"""The home page: the associations that hold up, and the pairs that are rarely together."""

from dataclasses import replace

import streamlit as st

from components import finding_controls, surveys
from components.findings import cards as finding_cards
from components.view import current
from components.widgets import show
from mining.analysis.findings import cards
from mining.analysis.findings.shortlist import rank, rank_all
from mining.analysis.findings.substitutes import survey_substitutes

# More cards than this make the browser slow. The download has every finding.
MOST_CARDS = 100

view = current()
options = replace(view.settings.findings, top=min(view.settings.findings.top, MOST_CARDS))


def bought_together() -> None:
    survey = (
        surveys.with_triples(view)
        if options.sets == "triples"
        else surveys.so_far(view) or surveys.pairs(view)
    )
    findings = rank(survey, options)
    if findings.unconfirmed is not None:
        st.info(cards.NOTHING_HOLDS, icon=":material/info:")
        if len(findings.unconfirmed):
            st.markdown("That is usual with few baskets. These are the commonest pairs, all unconfirmed.")
            finding_cards.grid(findings.unconfirmed)
        return
    finding_controls.toolbar(view)
    st.caption(f"{cards.summary(findings, survey)} {cards.CHANCE}")
    if not len(findings):
        st.info("These choices hide every finding. Change Show or Filter above.", icon=":material/info:")
    finding_cards.grid(findings, view.settings.level, pins=True)
    st.caption(f"{cards.MONEY} {cards.CAUTION}" if view.baskets.has("amount") else cards.CAUTION)
    show.downloads("findings", findings.total, lambda: rank_all(survey, options))
    # The pairs are on screen and usable by now. Triples take longer, and join them when ready.
    if options.sets == "all" and len(surveys.with_triples(view).held) > len(survey.held):
        st.rerun()


def rarely_together() -> None:
    survey = view.cached("substitutes", compute=lambda job: survey_substitutes(view.baskets, job))
    substitutes = survey.top(options)
    if not len(substitutes):
        st.info(cards.NOTHING_RARE, icon=":material/info:")
        return
    st.caption(f"{cards.RARE} {cards.CHANCE}")
    finding_cards.grid(substitutes)
    show.footer("pair", len(substitutes), substitutes.total, survey.all, "rarely-together")


show.tabs({"Bought together": bought_together, "Rarely together": rarely_together}, "tab")
