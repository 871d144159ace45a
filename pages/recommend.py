"""Build a cart, see what to suggest and why, and how often each method is right."""

import streamlit as st

from components.view import current
from components.widgets import item_picker, show
from components.widgets.bound import choose, kept
from components.widgets.text import bold, plain
from mining.analysis.comparison.charts import hit_rate_plot
from mining.analysis.recommendation import METHODS, Recommender, evaluate

view = current()

picker, chooser = st.columns([3, 1], vertical_alignment="bottom")
with picker:
    cart = item_picker.several(view, "Cart", "cart", placeholder="Add items to the cart")
method = chooser.selectbox("Method", METHODS, format_func=lambda name: METHODS[name].label, **kept("method"))
recommender = view.cached(
    "recommender", method, compute=lambda job: Recommender(view.baskets, method, job=job)
)
suggestions = recommender.suggest(cart)

left, right = st.columns([3, 2])
with left.card(
    "Suggest next" if cart else "Best sellers",
    caption=METHODS[method].explanation if cart else "The cart is empty.",
):
    if not len(suggestions):
        st.info("The cart holds every item already.")
    for name, reason in suggestions.to_polars().select("item", "because").rows():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button("Add", f"add {name}", on_click=choose, args=["cart", [*cart, name]])
            st.markdown(f"{bold(name)}  \n:gray[{plain(reason)}]", width="stretch")

scores, export = right.container(), right.container()
with export.card(
    "Also bought", caption="The five best suggestions for every item, for a web shop or a shelf plan."
):
    table = view.cached("also bought", method, compute=lambda job: recommender.also_bought(job=job))
    show.table(table.to_polars().select("item", "also_bought", "confidence", "count"), height=250)
    show.footer("row", show.TABLE_ROWS, len(table), table, "also-bought")
with scores.card("How often each method is right"):
    evaluation = view.cached("hit rates", compute=lambda job: evaluate(view.baskets, job=job))
    show.chart(hit_rate_plot(evaluation, method))
    st.caption(evaluation.sentence)
