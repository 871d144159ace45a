import sys

from tests.harness import ROOT, Tab, free_port, running

TEXTS = [
    "=1+1",
    "2*3*4 pack",
    "<b>x</b>",
    "![x](y.png)",
    "$5 $6",
    "# 1. - `a` _b_ ~~c~~ &amp; \\n |d|",
    ":smile: :red[x] :material/home: :streamlit:",
    "a -> b <- c -- d >= e ~= f",
    "http://shop.example www.shop.example mail@shop.example",
    "17:00 to 19:00",
]


def test_markdown_shows_text_as_typed(browser, tmp_path):
    (tmp_path / "texts.py").write_text(
        f"import sys; sys.path.append({str(ROOT)!r})\n"
        "import streamlit as st; from components.text import plain\n"
        f"st.title('Texts'); [st.markdown(plain(text)) for text in {TEXTS!r}]"
    )
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", tmp_path / "texts.py", "--server.headless=1"]
    with running([*command, f"--server.port={port}"], port, cwd=ROOT) as server:
        shown = Tab(browser, server.url).open().page.get_by_test_id("stMarkdown")
        assert [text.replace("\u2060", "").strip() for text in shown.all_inner_texts()] == TEXTS
        assert shown.locator("a, img").count() == 0
