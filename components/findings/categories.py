"""The heatmap of categories. A click on a cell opens the product pairs behind it."""

import streamlit as st

from components.findings import tables
from components.session import state
from components.text import plain
from components.widgets import charges, forms, show, views
from components.widgets.bound import bound
from mining.analysis.findings.browsing import findings_between
from mining.analysis.findings.by_category import level_of
from mining.analysis.findings.options import texts_of
from mining.study import Study
from mining.text.words import counted

_NAME = "category_pairs"
_NO_CATEGORIES = (
    "This needs categories above the items. Attach a catalog on the Data page, or choose a finer level."
)
_KEY = "Blue is more often than chance, orange less, and grey may be chance. Click a cell for its products."


def heatmap(study: Study) -> None:
    if not study.baskets.has("levels"):
        st.info(_NO_CATEGORIES, icon=":material/info:")
        return
    level = level_of(study)
    names = texts_of(study.baskets.catalog, level).drop_nulls().unique().sort().to_list()
    if study.settings.category_pairs.around not in (None, *names):
        study = study.changed(category_pairs={"around": None})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(st.selectbox, "Categories of", level, _change_level, options=study.baskets.levels)
        forms.control(study, _NAME, "around", options=names, placeholder="the best sellers")
        forms.control(study, _NAME, "categories_shown", width=150)
        views.pin(study.changed(category_pairs={"cell": ()}).pin(_NAME), _NAME)
    pairs, (analysis, scope) = study.result(_NAME), study.scope_of(_NAME)
    if not len(pairs):
        st.info("Fewer than two categories at this level are bought often enough.", icon=":material/info:")
        return
    st.caption(f"{plain(' '.join(analysis.remarks(scope, pairs)))} {_KEY}")
    cell = study.settings.category_pairs.cell
    # Closing a cell makes another chart, which has nothing selected, so the same cell can be opened again.
    key = f"heatmap {hash(cell)}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points:
            places = divmod(point["customdata"], len(pairs.names))
            state.change(category_pairs={"cell": [pairs.names[place] for place in places]})

    show.chart(analysis.chart(scope, pairs), key=key, on_select=clicked, selection_mode="points")
    show.footer("pair", pairs, _NAME, f"Showing {len(pairs.names):,} of {pairs.categories:,} categories.")
    charges.notice(study)
    if cell:
        one, other = cell[0], cell[-1]
        title = f"Within {one}" if one == other else f"{one} with {other}"
        st.dialog(plain(title), width="large", on_dismiss=_close)(_behind)(study, level, one, other)


def _behind(study: Study, level: str, one: str, other: str) -> None:
    if not len(pairs := findings_between(study, level, one, other)):
        st.info("No basket holds two such products.", icon=":material/info:")
        return
    held = int(pairs.frame["confirmed"].sum())
    rest = " The commonest other pairs follow, unconfirmed." if held < len(pairs) else ""
    show.footer("pair", pairs, "product_pairs", f"{counted(held, 'finding')} among their products.{rest}")
    tables.table(pairs, brief=True, side=400)


def _change_level(level: str) -> None:
    state.change(category_pairs={"by": level, "around": None, "cell": ()})


def _close() -> None:
    state.change(category_pairs={"cell": ()})
