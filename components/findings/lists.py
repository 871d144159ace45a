"""The views that list findings: as cards, as a table, as bundles, and the pairs that are rarely together."""

from dataclasses import replace

import streamlit as st

from components.findings import filters, tables
from components.findings.cards import finding, grid
from components.text import plain
from components.widgets import charges, forms, show, views
from mining.analysis.bundles import cards as bundle_cards
from mining.analysis.bundles.analyses import bundles_of
from mining.analysis.findings import cards
from mining.analysis.findings.analyses import has_triples, substitutes_of, survey_of, verdicts_cover
from mining.analysis.findings.browsing import all_findings
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import rank, rank_all
from mining.study import Study
from mining.text.words import top_of

# More cards than this make the browser slow. The table and the download have every finding.
_MOST_CARDS, _BUNDLE_CARDS = 100, 20
_ALL_HIDDEN = "These choices hide every finding. Change the search or the filters above."


def bought_together(study: Study) -> None:
    # Triples take longer, so the pairs come first and the triples join them when ready.
    early = study.settings.findings.sets == "all" and not has_triples(study)
    shown = _capped(study).changed(findings={"sets": "pairs"} if early else {})
    survey, chosen = survey_of(shown), shown.settings.findings
    if survey.held.is_empty():
        _nothing_holds(study)
        return
    bundles = bundles_of(study) if chosen.fold_bundles else None
    findings = rank(survey, chosen, bundles.family if bundles else None)
    filters.toolbar(study)
    st.caption(plain(cards.showing(findings)))
    if not len(findings):
        st.info(_ALL_HIDDEN, icon=":material/info:")
    drawn = cards.cards(findings)
    grid(bundle_cards.in_place_of(drawn, bundles) if bundles else drawn, study)
    money = [cards.MONEY] if study.baskets.has("amount") else []
    st.caption(
        " ".join([cards.searched(survey), cards.CHANCE, *verdicts_cover(study), *money, cards.CAUTION])
    )
    charges.notice(study)
    show.downloads("findings", lambda: rank_all(survey, chosen), findings.total)
    if early and len(survey_of(study).held) > len(survey.held):
        st.rerun()


def every_finding(study: Study) -> None:
    if survey_of(study).held.is_empty():
        _nothing_holds(study)
        return
    filters.toolbar(study, cards=False)
    if not len(findings := all_findings(study)):
        st.info(_ALL_HIDDEN, icon=":material/info:")
        charges.notice(study)
        return
    # Another list is another table, so that no row stays picked by its place.
    key = f"all findings {hash(study.key(findings.options, study.settings.charges))}"
    picked = tables.table(findings, key=key, on_select="rerun", selection_mode="single-row", height=353)
    listed = top_of(min(len(findings), tables.MOST_ROWS), len(findings), "finding")
    show.footer(
        "finding", findings, "findings", f"{listed}. Click a heading to sort, or tick a row for its card."
    )
    for row in picked.selection.rows:
        with st.container(border=True, gap="xsmall"):
            finding(cards.cards(replace(findings, frame=findings.frame[row]))[0], study, "picked finding")
    charges.notice(study)


def bundles(study: Study) -> None:
    if study.settings.bundles.items:  # An address or a pin has named one set.
        forms.control(study, "bundles", "items")
    found = study.result("bundles")
    if not len(found):
        st.info(bundle_cards.NOTHING, icon=":material/info:")
        charges.notice(study)
        return
    shown = top_of(min(len(found), _BUNDLE_CARDS), len(found), "bundle")
    show.footer("bundle", found, "bundles", f"{bundle_cards.MEANING} Showing {shown}.")
    grid(bundle_cards.cards(found, _BUNDLE_CARDS), study)
    if len(found) > _BUNDLE_CARDS:
        analysis, _ = study.scope_of("bundles")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("All bundles", anchor=False)
            views.pin(study.pin("bundles"), "bundles")
        show.table(
            analysis.for_people(found, found.frame),
            analysis,
            {"items": st.column_config.TextColumn("Items", width=320)},
        )
    charges.notice(study)


def rarely_together(study: Study) -> None:
    pairs, apart = _capped(study).result("rarely_together"), substitutes_of(study)
    if len(apart.short):
        filters.narrowing(study)
    if not len(pairs):
        st.info(_ALL_HIDDEN if len(apart.short) else cards.NOTHING_RARE, icon=":material/info:")
        charges.notice(study)
        return
    st.caption(f"{cards.RARE} {cards.CHANCE}")
    drawn, likely = cards.cards(pairs), int(pairs.frame["substitutes"].sum())
    for heading, meaning, some in (
        ("Likely substitutes", cards.SUBSTITUTES, drawn[:likely]),
        ("Kept apart, cause unknown", cards.UNRELATED, drawn[likely:]),
    ):
        if some:
            st.markdown(f"**{heading}.** {meaning}")
            grid(some)
    shown = f"Showing {top_of(len(pairs), pairs.total, 'pair')}."
    show.footer("pair", apart.all(pairs.options), "rarely_together", shown)
    charges.notice(study)


def _capped(study: Study) -> Study:
    return study.changed(findings={"top": min(study.settings.findings.top, _MOST_CARDS)})


def _nothing_holds(study: Study) -> None:
    st.info(cards.NOTHING_HOLDS, icon=":material/info:")
    charges.notice(study)
    # No filter is drawn here, so none applies.
    commonest = study.changed(findings=FindingOptions()).result("findings").unconfirmed
    if len(commonest):
        st.markdown("That is usual with few baskets. These are the commonest pairs, all unconfirmed.")
        grid(cards.cards(commonest))
