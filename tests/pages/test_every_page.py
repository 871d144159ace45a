"""Data that lacks most of what the pages can use still gets an answer, or a reason, on each of them."""

import itertools

import pytest

from tests.harness import ROOT
from tests.page_parts import on_tab

FILES = {
    "five baskets": "apple,egg,milk\ncarrot,milk\napple,egg,carrot\napple,egg\napple,carrot\n",
    "one basket": "receipt,item\n1,tea\n1,scone\n",
    "never together": "receipt,item\n1,tea\n2,scone\n3,jam\n3,jam\n",
    "attributes": "outlook,windy,play\n"
    + "".join(f"{a},{b},{c}\n" for a, b, c in itertools.product(["sunny", "rainy"], ["calm", "gale"], "pqr")),
    "one day": "receipt,date,item,amount\n"
    + "".join(f"{at // 2},2024-03-25,{item},2.5\n" for at, item in enumerate(["tea", "scone", "jam"] * 4)),
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_every_page_and_tab_draws(open_page, text):
    page = open_page("data", {"till.csv": text.encode()})
    assert page.session_state["session"].current.dataset.name == "till.csv"
    for script in sorted(ROOT.glob("pages/*.py")):
        if script.stem == "algorithms":
            continue  # It times for some seconds, and has tests of its own.
        assert not page.switch_page(str(script)).run().exception, script.stem
        for label in [tab.label for tab in page.tabs][:5]:
            on_tab(page, script.stem, label)
            assert page.main.markdown or page.main.info
