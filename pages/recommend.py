"""Build a cart, see what to suggest and why, and how often each method is right."""

from functools import partial

import streamlit as st

from components.session import state
from components.session.studies import current
from components.text import bold, plain
from components.widgets import charges, forms, show, views
from mining.analysis.recommendation.methods import METHODS

study = current()
cart, method = study.settings.suggestions.cart, METHODS[study.settings.also_bought.method]

picker, chooser = st.columns([3, 1], vertical_alignment="bottom")
with picker:
    forms.control(study, "suggestions", "cart", placeholder="Add items to the cart", help=None)
with chooser:
    forms.control(study, "also_bought", "method", help=None)
views.sliders(study, "suggestions")
charges.notice(study)
suggestions = study.result("suggestions")

left, right = st.columns([6, 5])
with left.card(
    "Suggest next" if cart else "Best sellers", caption=method.explanation if cart else "The cart is empty."
):
    if not len(suggestions):
        st.info("The cart holds every product already.")
    for name, reason in suggestions.to_polars().select("item", "because").rows():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Add", f"add {name}", on_click=partial(state.change, suggestions={"cart": [*cart, name]})
            )
            st.markdown(f"{bold(name)}  \n:gray[{plain(reason)}]", width="stretch")
    show.downloads("suggestions", suggestions)

scores, export = right.container(), right.container()
with export.card(
    "Also bought", caption="The best suggestions for every item, for a web shop or a shelf plan."
):
    columns = "item", "also_bought", "confidence", "count", "reason"
    views.table(study, "also_bought", study.result("also_bought"), *columns, height=250)
with scores.card("How often each method is right"):
    evaluation = study.result("evaluate")
    show.chart(study.chart("evaluate"))
    show.footer("method", evaluation, "evaluate", evaluation.sentence)
