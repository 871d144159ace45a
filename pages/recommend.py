"""Build a cart, see what to suggest and why, and how often each method is right."""

from functools import partial

import streamlit as st

from components.session import state
from components.session.studies import current
from components.text import bold, plain
from components.widgets import charges, forms, show, views
from mining.analysis.labels import labels
from mining.analysis.recommendation.charts import hit_rate_plot
from mining.analysis.recommendation.methods import METHODS, WITH_CUSTOMERS

PAIR = "item", "also_bought"
BLENDS = {method: name for name, (_, method) in WITH_CUSTOMERS.items()}

study = current()
cart, method = study.settings.suggestions.cart, METHODS[study.settings.also_bought.method]
# An id is typed and never listed. It stays in this tab, and a guest cannot look up anyone's purchases.
personal = study.baskets.has("customer") and not state.is_read_only()

picker, *person, chooser = st.columns([5, 2, 2] if personal else [3, 1], vertical_alignment="bottom")
with picker:
    forms.control(study, "suggestions", "cart", placeholder="Add items to the cart", help=None)
customer = person[0].text_input("Customer", key="customer", placeholder="Id, or anyone") if personal else ""
with chooser:
    forms.control(study, "also_bought", "method", help=None)
views.sliders(study, "suggestions")
charges.notice(study)

left, right = st.columns([6, 5])
with left.card(
    "For this customer" if customer else "Suggest next" if cart else "Best sellers",
    caption=method.explanation if cart else "The cart is empty.",
):
    only_new = bool(customer) and st.toggle("Only what is new to them", key="only new")
    whose = {"for_customer": customer or None, "only_new": only_new}
    suggestions = study.changed(suggestions=whose).result("suggestions")
    if suggestions.stranger:
        st.info(suggestions.note, icon=":material/info:")
    if not len(suggestions):
        st.info("No product is left to suggest.")
    names = labels(study.baskets.catalog, suggestions.frame["item"])
    for row in suggestions.frame.iter_rows(named=True):
        name = row["item"]
        badge = " :blue-badge[New to them]" if row.get("new_to_customer") and not suggestions.stranger else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Add", f"add {name}", on_click=partial(state.change, suggestions={"cart": [*cart, name]})
            )
            st.markdown(f"{bold(names[name])}{badge}  \n:gray[{plain(row['because'])}]", width="stretch")
    show.downloads("suggestions", suggestions)

scores, export = right.container(), right.container()
with export.card("Also bought", caption="Suggestions for each product, for a web shop or a shelf plan."):
    feed, (analysis, scope) = study.result("also_bought"), study.scope_of("also_bought")
    st.caption(plain(" ".join(analysis.remarks(scope, feed))))
    narrow = {name: st.column_config.TextColumn(analysis.heading(name), width=135) for name in PAIR}
    rows = feed.head(show.TABLE_ROWS).cast(dict.fromkeys(PAIR, study.baskets.dtype))
    show.table(rows.select(*PAIR, "count", "confidence", "reason"), analysis, narrow, height=250)
    with st.container(horizontal=True, horizontal_alignment="right"):
        with forms.menu("Limits") as is_open:
            if is_open:
                forms.row(study, "feed")
        show.downloads("also_bought", feed)
with scores.card("How often each method is right"):
    evaluation, chosen = study.result("evaluate"), study.settings.also_bought.method
    chosen = BLENDS.get(chosen, chosen) if customer else chosen
    has_new = bool(evaluation.frame["new_baskets"][0])
    show.chart(hit_rate_plot(evaluation, chosen, has_new and st.toggle("Only items new to the customer")))
    st.caption(evaluation.sentence)
    show.downloads("evaluate", evaluation)
