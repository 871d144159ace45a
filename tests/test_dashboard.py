"""An analyst's path through the real dashboard, in Chromium."""

import csv
import io
import random
import re

import pytest

import mining
from mining import saved
from tests.harness import ROOT, Tab

PAGES = sorted(path.stem.title() for path in ROOT.glob("pages/*.py"))
AWKWARD = ["=1+1", "2*3*4 pack", "<b>x</b>", "![x](http://shop.example/y.png)", "$5 $6", "<a href=x>y</a>"]


@pytest.mark.parametrize(
    ("file", "support", "confidence", "rules", "best"),
    [
        ("groceries.csv", 0.1, 50, 5668, ({"Instant food products", "soda"}, "hamburger meat", 18.99565)),
        ("Market_Basket_Optimisation.csv", 0.4, 20, 810, ({"light cream"}, "chicken", 4.843951)),
    ],
)
def test_uploads_give_the_published_rules(tab, public_data, file, support, confidence, rules, best):
    tab.open("rules").upload(public_data / "files" / file).type("Confidence %", confidence)
    tab.type("Baskets", 99).type("Lift", 0).type("Percent", support)
    tab.page.get_by_text(f"{rules:,} rules").wait_for()
    rows = list(csv.DictReader(io.StringIO(tab.download("CSV", menu=True).decode("utf-8-sig"))))
    assert len(rows) == rules
    assert set(rows[0]["antecedent"].split(", ")) == best[0]
    assert (rows[0]["consequent"], float(rows[0]["lift"])) == (best[1], pytest.approx(best[2]))
    with tab.go("Network").rerun() as page:
        page.get_by_text("Untangle", exact=True).click()
    if "Let them in" in tab.text:  # Groceries has shopping bags.
        tab.click("Let them in")
    assert f"of {rules:,} rules" in tab.text
    assert best[1].split()[0] in tab.page.get_by_test_id("stPlotlyChart").text_content()


def test_the_address_reopens_the_view_for_a_colleague(tab, browser):
    tab.open("rules").type("Baskets", 123).choose("Level", "category").type("Baskets", 321).go("Network")
    tab.choose("Rank by", "Confidence")
    colleague = Tab(browser, tab.url).open(tab.page.url.removeprefix(f"{tab.url}/"))
    assert "by category" in colleague.text
    assert "by Confidence" in colleague.text
    assert colleague.page.get_by_label("Baskets", exact=True).input_value() == "321"


def test_a_damaged_address_says_so(tab):
    assert "damaged" in tab.open('items?data=supermarket&view={"thresholds":{"min_').text


def test_an_upload_stays_out_of_the_address(tab, tmp_path):
    (tmp_path / "till.csv").write_text("tea,scone\ntea\ntea,scone,jam\n")
    tab.open("rules").type("Baskets", 123).upload(tmp_path / "till.csv").type("Baskets", 3)
    assert re.fullmatch(rf"{tab.url}/rules\?study=[0-9a-f]+", tab.page.url)


def test_users_text_stays_text_on_every_page(tab, tmp_path):
    chance, path = random.Random(1), tmp_path / "![x](y.png) *till*.csv"
    others = [f"plain {letter}" for letter in "abcdefghijklmnopqrst"]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(
            ["receipt", "time", "store", "product", "category", "amount", "<b>way</b> *to* pay", "customer"]
        )
        for receipt in range(3000):
            first = 2 * chance.randrange(4)
            when = f"2024-{1 + receipt % 12:02}-{13 + receipt % 15} {8 + receipt % 11:02}:00"
            for item in AWKWARD[first : first + 2] + chance.sample(others, chance.randint(1, 4)):
                store, way = AWKWARD[receipt % 3 + 1], AWKWARD[receipt % 2 + 2]
                rows.writerow([receipt, when, store, item, f"<b>{item[0]}</b>", 2.5, way, f"C{receipt % 97}"])
    tab.open().upload(path)
    for page in PAGES:
        text = tab.go(page).text.replace("\u2060", "")
        assert path.name in text, page
        assert "Something went wrong" not in text, page
        assert (
            tab.page.locator(
                "[data-testid=stMain] :is(img[src*='y.png'], a[href$=x], b:text-is('x'))"
            ).count()
            == 0
        )
        if page in ("Findings", "Items"):
            assert [name for name in AWKWARD if name not in text] == [], page


def test_saved_itemsets_open_without_receipts(tab, tmp_path):
    baskets = mining.read_baskets(ROOT / "data" / "supermarket.parquet")
    saved.save(mining.mine_itemsets(baskets, min_count=100), tmp_path / "year.parquet")
    tab.open("rules").upload(tmp_path / "year.parquet").type("Baskets", 300)
    assert f"{len(mining.mine_rules(baskets, min_count=300)):,} rules" in tab.text
    assert not tab.page.get_by_test_id("stTopNavLink").filter(has_text="Customers").count()
    for page in sorted({*PAGES} - {"Customers"}):
        text = tab.go(page).text
        assert "Something went wrong" not in text, page
        assert ("needs receipts" in text) == (page not in ("Data", "Items", "Library", "Network", "Rules")), (
            page
        )


def test_the_page_may_load_nothing_from_elsewhere(tab):
    assert "default-src 'self'" in tab.page.request.get(tab.url).headers["content-security-policy"]
