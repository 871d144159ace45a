import re
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import mining
from mining import Slice, Thresholds
from mining.analysis.findings.cards import cards
from mining.cli import main
from mining.export.report import compose
from mining.reading import ReadOptions, read
from mining.settings import Pin, Settings
from tests.harness import ROOT

TEXTS = ["=1+1", "2*3*4 pack", "<b>x</b>", "![x](y.png)", "$5 $6", "</script><img src=y.png>", "{{ 7*7 }}"]


def till(names=("pasta", "sauce", "milk", "tea", "rice", "soap", "jam"), n=1500):
    """The first two items go together, and more so in the evening. One line is a return."""
    random = np.random.default_rng(0)
    held = random.random((n, len(names))) < 0.25
    held[:, 1] |= held[:, 0] & (random.random(n) < np.where(np.arange(n) % 2, 0.95, 0.6))
    held[:, 2] |= (np.arange(n) % 2 == 1) & (random.random(n) < 0.3)
    rows = [
        {
            "receipt": f"RCPT{basket:05}",
            "time": datetime(2024, 3, 1, 18 if basket % 2 else 9) + timedelta(int(basket % 28)),
            "customer": f"CUST{basket % 300:04}",
            "email": f"MAIL{basket % 300}",
            "payment": "card" if basket % 3 else "cash",
            "product": names[item],
            "aisle": "dry" if item < 2 else f"aisle {item}",
            "quantity": 1,
            "amount": 3.0,
        }
        for basket, item in zip(*held.nonzero(), strict=True)
    ]
    return pl.DataFrame([*rows, rows[0] | {"receipt": "RCPT99999", "quantity": -1, "amount": -3.0}])


@pytest.fixture(scope="module")
def reading():
    return read(till(), ReadOptions(attributes=["email", "payment"]))


@pytest.fixture
def opened(browser, tmp_path):
    """Open a report from disk with no network. It may ask for nothing and raise no error."""
    context, faults = browser.new_context(offline=True), []

    def open(html):
        (path := tmp_path / "opened.html").write_text(html, encoding="utf-8")
        page = context.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri())
        page.wait_for_function(
            "() => [...document.querySelectorAll('.chart')].every(c => c.querySelector('.main-svg'))"
        )
        return page

    yield open
    context.close()
    assert faults == []


def pages_of_the_brief(page):
    page.evaluate("document.querySelectorAll('.brief ~ *').forEach(rest => rest.remove())")
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]


def test_the_samples_report_shows_the_top_findings_and_prints(opened, tmp_path):
    sample = ROOT / "data" / "supermarket.parquet"
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(sample), "--top", "6", "-o", str(tmp_path / "report.html")])
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = opened(html)
    expected = cards(mining.shortlist(mining.read_baskets(sample), top=100))
    boxes = page.locator("article").all_inner_texts()
    for shown in (box for box in boxes if "Bundle" not in box):
        (card,) = (one for one in expected if one.sentence in shown)
        assert all(amount.sales in shown for amount in card.amounts)
    assert len(boxes) == 6 and ["Bundle" in box for box in boxes if "Potted" in box] == [True]
    assert "50,000" in page.locator(".headlines").inner_text() and page.locator(".chart").count() == 2
    assert "supermarket.parquet" in html and str(ROOT) not in html
    assert 3 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 6


def test_the_brief_comes_first_and_technical_counts_last(reading, opened):
    page = opened(compose(reading).to_html())
    brief, whole = page.inner_text(".brief"), page.inner_text("main")
    assert "Show sauce" in brief and "hold a single product" in brief and "scaled up" not in brief
    assert whole.index("Appendix") < whole.index("possible pairs tested")


def test_the_brief_fits_one_page_with_long_names_and_words_and_many_moves(opened):
    names = [f"{'LONG PRODUCT NAME IN CAPITALS ' * 3}{item}" for item in range(9)]
    lines = till(names).with_columns(
        aisle=pl.format("A VERY LONG CATEGORY IN CAPITALS {}", "aisle"), cost=1.0
    )
    pins = [Pin("finding", items=pair, terms={"start": "2024-03-09"}) for pair in pairwise(names)]
    settings = Settings(title="A long title " * 6, notes="Some opening words. " * 14, pins=pins)
    page = opened(compose(read(lines), settings.changed(moves={"scale": 40})).to_html())
    assert page.locator(".brief .move").count() == 6 and page.locator("section .move").count() == 3
    assert pages_of_the_brief(page) == [1, 1]


@pytest.mark.parametrize("name", ["BreadBasket_DMS.csv", "online_retail.csv.gz"])
def test_the_brief_of_real_data_is_one_page(opened, public_data, name):
    assert pages_of_the_brief(opened(compose(read(public_data / "files" / name)).to_html())) == [1, 1]


def test_the_settings_of_the_best_rules_are_not_the_sliders(reading):
    sliders = Settings(thresholds=Thresholds(min_count=7, min_confidence=0))
    assert "(7 baskets)" in dict(compose(reading, sliders).facts["Settings"])["Minimum support"]
    lines = dict(compose(reading, sliders.changed(rules={"best": 2})).facts["Settings"])
    least = mining.best_rules(reading.baskets, 2).to_polars()["count"].min()
    assert "Minimum support" not in lines and f"({least} baskets)" in lines["Lowest support"]


def test_pins_are_recounted_in_order_in_the_slice(reading):
    pins = [
        Pin("rule", antecedent="pasta", consequent="sauce"),
        Pin("finding", items=["pasta", "sauce"]),
        Pin("finding", items=["tea", "soap"]),
        Pin("rule", antecedent="dry", consequent="aisle 2", level="aisle"),
        Pin("finding", items=["pasta", "pesto"], note="Ask the buyer"),
        Pin("comparison", antecedent="pasta", consequent="sauce", by="hour"),
        Pin("comparison", first=Slice(hours=18)),
    ]
    report = compose(reading, Settings(pins=pins, slice=Slice(attributes="payment=card")))
    rule, finding, chance, aisles, gone, across, evening = (box.entry for box in report.boxes)
    baskets = (
        till().filter(payment="card", quantity=1).group_by("receipt").agg("product")["product"].to_list()
    )

    def share(left, right):
        with_left = [basket for basket in baskets if left & set(basket)]
        return f"({sum(right in basket for basket in with_left)} of {len(with_left)}"

    assert share({"pasta"}, "sauce") in rule.sentence and share({"pasta"}, "sauce") in finding.sentence
    assert share({"pasta", "sauce"}, "milk") in aisles.sentence
    assert finding.card.confirmed and chance.badge == "Unconfirmed"
    assert not gone.counted and "pesto" in gone.sentence and "Ask the buyer" in report.to_html()
    with_pasta = sum("pasta" in basket for basket in baskets)
    assert f"{with_pasta} baskets" in across.sentence and across.charts
    assert (
        f"{till().filter(pl.col('time').dt.hour() == 18, quantity=1)['receipt'].n_unique()} baskets"
        in evening.sentence
    )


@pytest.mark.parametrize("column", ["customer", "email"])
def test_no_receipt_or_customer_is_named(reading, column):
    ids = till()[column].unique().sort()
    some, others = (Slice(attributes={column: part.to_list()}) for part in (ids[:150], ids[150:160]))
    pins = [
        Pin("comparison", first=some, second=others),
        Pin("comparison", first=Slice(attributes={column: "nobody"})),
        Pin("comparison", first=Slice(attributes={"basket": "RCPT00001"})),
        Pin("comparison", antecedent="pasta", consequent="sauce", by=column),
        Pin("comparison", first=Slice(attributes="payment=cash")),
    ]
    html = compose(reading, Settings(slice=some, pins=pins)).to_html()
    assert not re.search(r"(RCPT|CUST|MAIL)\d", html)
    assert "150 values withheld" in html and "payment cash" in html and "Left out: return" in html


def test_users_text_is_shown_as_typed(opened):
    column, said = "<i>^a$</i> *", " ".join(TEXTS)
    reading = read(till(TEXTS).rename({"product": column}), ReadOptions(item=column, currency="<u>"))
    pins = [Pin("finding", items=pair, note=said) for pair in pairwise(TEXTS)]
    pins += [
        Pin("rule", antecedent=TEXTS[2:4], consequent=TEXTS[5]),
        Pin("comparison", first=Slice(hours=18)),
    ]
    pins += [Pin("comparison", antecedent=TEXTS[5], consequent=TEXTS[2], by="hour")]
    settings = Settings(
        title=said, notes=said, pins=pins, thresholds=Thresholds(min_confidence=0, max_length=2)
    )
    page = opened(compose(reading, settings, f"{said}.csv").to_html())

    assert page.title() == said and page.locator("main :is(img, a, i, u, h1 b, h3 b)").count() == 0
    assert set(page.locator("h1, .opening, .note").all_inner_texts()) == {said}
    assert {column, f"{said}.csv"} <= set(page.locator("td").all_inner_texts())
    assert set(page.locator("section.whole .ytick").all_text_contents()) == set(TEXTS)
    assert all(text in " ".join(page.locator("h3").all_inner_texts()) for text in TEXTS)


def test_a_tiny_file_gets_an_honest_report(opened, tmp_path):
    (tiny := tmp_path / "tiny.csv").write_text("bread,milk\nbread\ntea,jam,milk\n")
    text = opened(compose(read(tiny), Settings(thresholds=Thresholds(min_count=3))).to_html()).inner_text(
        "main"
    )
    assert "Nothing holds up" in text and "No rule reaches" in text and "Sold together" not in text


def test_no_customer_is_named_when_one_slice_reads_like_the_start_of_the_other(reading):
    first, second = (Slice(attributes={"customer": ids}) for ids in ("CUST0001", ["CUST0001", "CUST0002"]))
    html = compose(reading, Settings(pins=[Pin("comparison", first=first, second=second)])).to_html()
    assert "2 values withheld" in html and not re.search(r"CUST\d", html)


def test_a_comparison_draws_no_empty_chart_when_pairs_only_follow_an_item():
    random = np.random.default_rng(0)
    held = random.random((4000, 4)) < 0.5
    held[:2000, 0] = random.random(2000) < 0.8
    baskets, items = held.nonzero()
    lines = {"receipt": baskets, "product": np.array(list("abcd"))[items], "store": baskets // 2000}
    pin = Pin("comparison", first=Slice(stores="0"))
    ((entry, *_),) = compose(read(pl.DataFrame(lines)), Settings(pins=[pin])).boxes
    assert len(entry.charts) == 1 and "3 only moved with one of the two items" in entry.detail
