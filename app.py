"""The shell: sign-in, navigation and the shared sidebar. Run it with `streamlit run app.py`."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from components.shell import server, sign_in

HERE = Path(__file__).resolve().parent
ICON = HERE / "components" / "icon.svg"
SCOPE = ("slice", "level")


@dataclass(frozen=True)
class Page:
    """A script in `pages/`, the sidebar controls that act on it, and whether it needs receipts."""

    name: str
    controls: tuple[str, ...]
    needs_receipts: bool = True


PAGES = (
    Page("findings", SCOPE),
    Page("items", SCOPE, needs_receipts=False),
    Page("rules", (*SCOPE, "thresholds"), needs_receipts=False),
    Page("network", (*SCOPE, "thresholds"), needs_receipts=False),
    Page("compare", SCOPE),
    Page("recommend", SCOPE),
    Page("algorithms", SCOPE),
    Page("report", (*SCOPE, "thresholds")),
    Page("data", (), needs_receipts=False),
)


def main() -> None:
    st.set_page_config("basketlens", ICON, "wide")
    st.logo(ICON, size="large")
    links = {st.Page(HERE / "pages" / f"{page.name}.py", title=page.name.title()): page for page in PAGES}
    link = st.navigation(list(links), position="top")
    if sign_in.admitted():
        from components.shell import run as shell

        shell.run(link, links[link].controls, links[link].needs_receipts)


server.prepare()
app = st.App(
    main,
    lifespan=server.lifespan,
    middleware=[Middleware(server.with_policy)],
    on_script_error=server.apologise,
)
