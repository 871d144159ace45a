"""The shell: sign-in, navigation and the shared sidebar. Run it with `streamlit run app.py`."""

from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from components.shell import gate, server, sign_in

HERE = Path(__file__).resolve().parent
ICON = HERE / "components" / "icon.svg"
PAGES = (
    "findings",
    "items",
    "rules",
    "network",
    "compare",
    "customers",
    "recommend",
    "algorithms",
    "report",
    "data",
    "library",
)


def main() -> None:
    st.set_page_config("basketlens", ICON, "wide")
    st.logo(ICON, size="large")
    link, links = navigation()
    if sign_in.admitted():
        from components.shell import run as shell

        shell.run(link, links, hide)


def navigation() -> tuple[Any, dict[Any, str]]:
    """The open page, and the name of each. One that is hidden still opens from its address."""
    hidden = st.session_state.get("hidden pages", set())
    links = {
        st.Page(
            HERE / "pages" / f"{name}.py",
            title=name.title(),
            visibility="hidden" if name in hidden else "visible",
        ): name
        for name in PAGES
    }
    return st.navigation(list(links), position="top"), links


def hide(names: set[str]) -> None:
    """The data is known only after the navigation is drawn, so a change draws it again."""
    if names != st.session_state.get("hidden pages", set()):
        st.session_state["hidden pages"] = names
        navigation()


server.prepare()
app = st.App(
    main,
    lifespan=server.lifespan,
    middleware=[Middleware(gate.gate)],
    on_script_error=server.apologise,
)
