import io
import zipfile
from itertools import pairwise

import plotly.graph_objects as go
import pytest
from pptx import Presentation

from mining import Pin, Settings, Slice, Study
from mining.analysis.definition import Entry
from mining.analysis.moves.advice import advice
from mining.cli import main
from mining.export.report import compose
from mining.export.slides.deck import Deck
from mining.reading import ReadOptions, read
from tests.mining.export.test_report import TEXTS, till
from tests.test_analyses import CHOICES, SAMPLE, SHARED, TABLES, each_analysis


@pytest.fixture(scope="module")
def sample():
    return Study(SAMPLE, SHARED, customers=TABLES["customers"], promotions=TABLES["promotions"])


def slides_of(content):
    return list(Presentation(io.BytesIO(content)).slides)


def drawn(entry):
    deck = Deck("")
    deck.entry(entry)
    return slides_of(deck.to_bytes())


def text_of(slides):
    shapes = [shape for slide in slides for shape in slide.shapes]
    cells = [cell.text for shape in shapes if shape.has_table for cell in shape.table.iter_cells()]
    return "\n".join([*(shape.text for shape in shapes if shape.has_text_frame), *cells])


def charts_of(slides):
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def test_the_command_writes_the_brief_and_native_charts_of_the_true_counts(tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(SAMPLE), "--top", "4", "--scale", "40", "-o", str(tmp_path / "report.pptx")])
    slides, study = slides_of((tmp_path / "report.pptx").read_bytes()), Study(SAMPLE)
    for one in advice(study.changed(moves={"scale": 40}).result("moves")):
        assert all(words in text_of(slides) for words in (one.action, one.assumption, one.worth))
    *plots, items = (chart.plots[0] for chart in charts_of(slides))
    counts = next(plot.series[0].values for plot in plots if "By chance" in plot.categories)
    assert pytest.approx(counts) in study.table("findings")["count", "expected"].rows()
    commonest = study.table("items").head(20)
    assert list(items.categories) == commonest["item"].to_list()
    assert items.series[0].values == pytest.approx(commonest["support"].to_list())


@each_analysis
def test_every_kind_of_pin_gets_its_words_and_all_its_charts_within_the_slide(sample, analysis):
    entry = sample.changed(**CHOICES.get(analysis.name, {})).entry(analysis.name)
    slides = drawn(entry)
    assert slides[0].shapes.title.text == entry.title and entry.sentence in text_of(slides)
    pictured = [
        one
        for one in slides
        if charts_of([one]) or len(one.shapes) > 9 or any(shape.has_table for shape in one.shapes)
    ]
    assert len(pictured) >= len(entry.charts) + any([entry.card, entry.bars]) + bool(entry.rows)
    assert all(shape.top + shape.height <= 7.5 * 914_400 for slide in slides for shape in slide.shapes)


def test_a_flow_becomes_bars_that_hold_all_its_customers(sample):
    flow = sample.changed(first_orders={"flow": True})
    (chart,) = charts_of(drawn(flow.entry("first_orders")))
    drawn_in_all = sum(value or 0 for series in chart.plots[0].series for value in series.values)
    assert drawn_in_all == sum(flow.chart("first_orders").data[0].link.value)


def test_a_waterfalls_bars_float_where_they_did():
    steps, bases = [100, -40, -90, -30], [0, 100, 60, 0]
    bars = go.Bar(x=list("abcd"), y=steps, base=bases, error_y={"array": [5] * 4})
    (chart,) = charts_of(drawn(Entry("", "", charts=[("", go.Figure(bars))])))
    hidden, before, shown = (series.values for series in chart.plots[0].series)
    assert (hidden, before, shown) == ((0, 60, None, 0), (None, None, 60, None), (100, 40, -30, -30))


def test_users_text_stays_text_also_in_the_charts_sheets_and_nobody_is_named():
    names, said = [*TEXTS, "https://example.com/a"], " ".join(TEXTS)
    pins = [Pin("finding", items=pair, note=f"{said}\x00") for pair in pairwise(names)]
    pins += [Pin("comparison", first=Slice(attributes={"customer": "CUST0001"}))]
    report = compose(read(till(names), ReadOptions(item="product")), Settings(title=said, pins=pins))
    slides = slides_of(report.to_pptx())
    assert slides[0].shapes.title.text == said and all(name in text_of(slides) for name in names)
    assert "CUST0" not in text_of(slides)
    assert {name.lstrip("\u200b") for name in charts_of(slides)[-1].plots[0].categories} == set(names)
    for chart in charts_of(slides):
        sheet = zipfile.ZipFile(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
        cells = sheet.read("xl/worksheets/sheet1.xml")
        assert b"<f>" not in cells and b"<hyperlink" not in cells


def test_a_tiny_file_gets_slides_that_say_so(tmp_path):
    (tiny := tmp_path / "tiny.csv").write_text("bread,milk\nbread\ntea,jam,milk\n")
    assert "no move to propose" in text_of(slides_of(compose(read(tiny)).to_pptx()))
