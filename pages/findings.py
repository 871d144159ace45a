"""The home page: the associations that hold up, and the pairs that are rarely together."""

import streamlit as st

from components.findings.cards import grid
from components.session.studies import current
from components.widgets import charges, forms, show, views
from mining.analysis.findings import cards
from mining.analysis.findings.analyses import has_triples, substitutes_of, survey_of
from mining.analysis.findings.shortlist import rank_all
from mining.study import Study
from mining.text.words import top_of

# More cards than this make the browser slow. The download has every finding.
MOST_CARDS = 100


def toolbar(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        forms.control(study, "findings", "order")
        forms.control(study, "findings", "sets")
        with forms.menu("Filter") as is_open:
            for name in ("hide_same_category", "hide_variants", "top", "per_item") if is_open else ():
                forms.control(study, "findings", name)


def capped(study: Study) -> Study:
    return study.changed(findings={"top": min(study.settings.findings.top, MOST_CARDS)})


def bought_together(study: Study) -> None:
    # Triples take longer, so the pairs come first and the triples join them when ready.
    early = study.settings.findings.sets == "all" and not has_triples(study)
    shown = capped(study).changed(findings={"sets": "pairs"} if early else {})
    findings, survey = shown.result("findings"), survey_of(shown)
    if findings.unconfirmed is not None:
        st.info(cards.NOTHING_HOLDS, icon=":material/info:")
        charges.notice(study)
        if len(findings.unconfirmed):
            st.markdown("That is usual with few baskets. These are the commonest pairs, all unconfirmed.")
            grid(cards.cards(findings.unconfirmed))
        return
    toolbar(study)
    st.caption(f"{cards.summary(findings, survey)} {cards.CHANCE}")
    charges.notice(study)
    if not len(findings):
        st.info("These choices hide every finding. Change Show or Filter above.", icon=":material/info:")
    grid(cards.cards(findings), study)
    st.caption(f"{cards.MONEY} {cards.CAUTION}" if study.baskets.has("amount") else cards.CAUTION)
    show.downloads("findings", lambda: rank_all(survey, findings.options), findings.total)
    if early and len(survey_of(study).held) > len(survey.held):
        st.rerun()


def rarely_together(study: Study) -> None:
    pairs = capped(study).result("rarely_together")
    if not len(pairs):
        st.info(cards.NOTHING_RARE, icon=":material/info:")
        charges.notice(study)
        return
    st.caption(f"{cards.RARE} {cards.CHANCE}")
    charges.notice(study)
    drawn, likely = cards.cards(pairs), int(pairs.frame["substitutes"].sum())
    for heading, meaning, some in (
        ("Likely substitutes", cards.SUBSTITUTES, drawn[:likely]),
        ("Kept apart, cause unknown", cards.UNRELATED, drawn[likely:]),
    ):
        if some:
            st.markdown(f"**{heading}.** {meaning}")
            grid(some)
    shown = f"Showing {top_of(len(pairs), pairs.total, 'pair')}."
    show.footer("pair", substitutes_of(study).all(), "rarely_together", shown)


views.tabs(current(), "findings", {"Bought together": bought_together, "Rarely together": rarely_together})
