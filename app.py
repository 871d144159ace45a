"""The shell: sign-in, navigation and the shared sidebar. Run it with `streamlit run app.py`."""

from pathlib import Path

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
    "recommend",
    "algorithms",
    "report",
    "data",
    "library",
)


def main() -> None:
    st.set_page_config("basketlens", ICON, "wide")
    st.logo(ICON, size="large")
    links = {st.Page(HERE / "pages" / f"{name}.py", title=name.title()): name for name in PAGES}
    link = st.navigation(list(links), position="top")
    if sign_in.admitted():
        from components.shell import run as shell

        shell.run(link, links)


server.prepare()
app = st.App(
    main,
    lifespan=server.lifespan,
    middleware=[Middleware(gate.gate)],
    on_script_error=server.apologise,
)
