"""The contract of every analysis: one table through Python, the command line and the page."""

import io
import re
from urllib.parse import urlencode

import polars as pl
import pytest

from mining import Settings, Slice, Study, Thresholds
from mining.analysis.registry import ANALYSES
from mining.cli import main
from mining.cli.flags import flag
from mining.core.options import settings_of
from mining.export.report import compose
from mining.export.tables import to_bytes
from mining.measures import COLUMNS
from tests.harness import ROOT

SAMPLE = ROOT / "data" / "supermarket.parquet"
TABLES = {name: ROOT / "data" / f"{name}.csv" for name in ("customers", "promotions")}
SHARED = Settings(
    slice=Slice(weekdays="mon-sat"),
    thresholds=Thresholds(min_count=150, min_confidence=0.3),
    algorithm="eclat",
)
# Choices other than the defaults. A new analysis is held to the contract with or without a line here.
CHOICES = {
    "findings": {"findings": {"top": 5000, "per_item": 5000, "order": "strength", "hide_variants": True}},
    "finding": {"finding": {"items": ["Gin", "Limes"]}},
    "companions": {"companions": {"of": "Gin"}},
    "itemsets": {"itemsets": {"kind": "closed", "sort": "length"}, "thresholds": Thresholds(min_count=150)},
    "rules": {
        "rules": {"without": "Beer", "sort": "jaccard", "hide_redundant": True, "bounds": ["lift=2..30"]}
    },
    "rule": {"rule": {"left": "Gin", "right": "Limes"}},
    "network": {"network": {"top": 25, "focus": "Spaghetti"}, "rules": {"sort": "confidence"}},
    "across": {"across": {"left": "Diapers", "right": "Beer", "by": "hour"}},
    "two_slices": {"two_slices": {"second": Slice(weekdays="sun"), "patterns": "rule"}},
    "suggestions": {"suggestions": {"cart": ["Gin", "Eggs"]}, "also_bought": {"method": "cosine", "top": 4}},
    "also_bought": {"also_bought": {"method": "rules", "top": 2}, "feed": {"min_together": 20}},
    "moves": {"moves": {"move": ["Tortilla chips -> Salsa", "Gin -> Limes"], "scale": 4}},
    "customer_list": {"customer_list": {"bought": ["Spaghetti"], "never": ["Gin"], "overdue": True}},
    "scorecard": {"scorecard": {"category": ["Pet", "Produce"]}},
    "repeats": {"repeats": {"within": 60}},
    "effect": {"effect": {"items": ["Ground coffee"], "during": Slice(windows="2024-05-06..2024-05-19")}},
    "bundles": {"bundles": {"items": ["Gin", "Limes", "Tonic water"]}},
    "category_pairs": {"category_pairs": {"by": "category", "around": "Baby", "categories_shown": 6}},
    "tastes": {"tastes": {"by": "spend", "segment": ["top fifth", "second fifth"]}},
    "runtime": {"runtime": {"algorithms": ["auto"], "max_length": 2, "seconds": 60}},
}
each_analysis = pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)


@pytest.fixture(scope="module")
def sample():
    return Study(SAMPLE, SHARED, customers=TABLES["customers"], promotions=TABLES["promotions"])


@pytest.fixture
def study(sample, analysis):
    return sample.changed(**CHOICES.get(analysis.name, {}))


def as_text(content, analysis):
    """A CSV file's cells, without those that a clock decides."""
    table = pl.read_csv(io.BytesIO(content), infer_schema=False)
    return table.drop(name for name, unit in analysis.units.items() if unit == "seconds").to_dict(
        as_series=False
    )


def expected(study, analysis):
    table = study.table(analysis.name)
    assert len(table)
    return as_text(to_bytes(table, "csv", study.baskets.catalog), analysis)


def command_of(analysis):
    command = analysis.command or analysis.name
    first = next(other for other in ANALYSES.values() if (other.command or other.name) == command)
    return [command] if first is analysis else [command, flag(analysis.name)]


def flags_of(chosen):
    for name, setting in settings_of(chosen).items():
        if (value := getattr(chosen, name)) == setting.default:
            continue
        for one in value if setting.several else [value]:
            if isinstance(one, Slice):
                conditions = {key: ",".join(map(str, days)) for key, days in vars(one).items() if days}
                yield from (f"{flag(name)}={key}={days}" for key, days in conditions.items())
            elif isinstance(one, tuple):
                yield "{}={}={}..{}".format(flag(name), *one)
            else:
                yield flag(name) if one is True else f"{flag(name)}={one}"


@each_analysis
def test_flags_and_the_settings_file_give_the_table_that_python_gives(study, analysis, tmp_path):
    parts = [getattr(study.settings, part) for part in ("slice", *analysis.parts(study.settings))]
    (file := tmp_path / "settings.json").write_text(study.settings.to_json())
    tables = [f"--{name}={path}" for name, path in TABLES.items()]
    for way in ([word for part in parts for word in flags_of(part)], ["--settings", str(file)]):
        with pytest.raises(SystemExit, match="0"):
            main([*command_of(analysis), str(SAMPLE), *tables, *way, "-o", str(tmp_path / "table.csv")])
        assert as_text((tmp_path / "table.csv").read_bytes(), analysis) == expected(study, analysis)


@each_analysis
def test_its_address_opens_a_page_with_the_table_that_python_gives(study, analysis, tab, tmp_path):
    if analysis.page == "report":
        (file := tmp_path / "settings.json").write_text(
            study.pinned(study.pin(analysis.name)).settings.to_json()
        )
        with tab.open("report").rerun() as page:
            page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    else:
        view = study.settings.changed(tabs={analysis.page: analysis.title}).to_address()
        path = "" if analysis.page == "findings" else analysis.page
        tab.open(f"{path}?{urlencode({'data': 'supermarket', 'view': view})}")
    tab.page.wait_for_timeout(500)
    tab.settle().page.locator(f"[class*=st-key-download-][class*='{analysis.name}'] button").first.click()
    assert as_text(tab.download(re.compile("^CSV")), analysis) == expected(study, analysis)


@each_analysis
def test_its_settings_and_its_pin_come_back_from_an_address_and_a_file(study, analysis):
    assert Settings.from_address(study.settings.to_address()) == study.settings
    pinned = study.pinned(study.pin(analysis.name)).settings
    assert Settings.from_json(pinned.to_json()) == pinned
    assert pinned.pins[0].then.rows and pinned.pins[0].then.baskets == study.n


@each_analysis
def test_its_pin_stays_as_it_was_seen_whatever_is_chosen_later(study, analysis):
    pins = study.pinned(study.pin(analysis.name)).settings.pins
    later = study.under(Settings(level="category", slice=Slice(hours=9), pins=pins))
    report = compose(later)
    ((entry, _, where, then),) = report.boxes
    assert not then
    assert entry.counted and entry.sentence == pins[0].then.sentence
    assert entry.card or entry.bars or entry.charts or entry.rows or entry.detail
    assert where == "Monday to Saturday, by product" and where in report.to_html()


@each_analysis
def test_it_says_what_it_is_and_what_its_numbers_are(study, analysis):
    table = study.table(analysis.name)
    numbers = {name for name, dtype in table.schema.items() if dtype.is_numeric()}
    assert numbers <= {*COLUMNS, *analysis.units} and analysis.__doc__
    assert all(setting.help for setting in settings_of(analysis.options or Slice).values())


NEWCOMER = """
import polars as pl
from mining.analysis import registry
from mining.analysis.definition import Analysis, units
from mining.core.options import option, options
from mining.core.results import Table

@options
class SizeOptions:
    least: int = option(1, "Smallest size to list.", ge=1)

def sizes(baskets, least):
    tally = pl.Series("size", baskets.rows.sizes).value_counts()
    return Table(tally.filter(pl.col("size") >= least).sort("size"))

class Sizes(Analysis):
    '''List basket sizes.'''
    name, title, options, units = "sizes", "Sizes", SizeOptions, units(count="size")

    def run(self, scope):
        return scope.of_baskets(sizes, scope.chosen(SizeOptions).least)

registry.ANALYSES["sizes"] = Sizes()

from streamlit.testing.v1 import AppTest
from mining.cli import main
from mining.export.report import compose
from mining.study import Study
from tests.page_parts import on_tab

page = AppTest.from_string("import app; app.main()", default_timeout=120).run()
session = on_tab(page.switch_page(ROOT + "/pages/items.py"), "items", "Sizes").session_state["session"]
page.run().main.number_input[0].set_value(30).run().button("pin sizes").click().run()
print(page.dataframe[0].value["size"][0])
print(compose(Study(SAMPLE, session.current.settings)).boxes[0].entry.rows[1][0], flush=True)
main(["sizes", SAMPLE, "--least", "30", "--top", "1", "--format", "csv"])
"""


def test_a_new_analysis_gets_a_form_a_pin_a_report_entry_and_a_command(python):
    script = f"ROOT, SAMPLE = {str(ROOT)!r}, {str(SAMPLE)!r}\n{NEWCOMER}"
    assert re.fullmatch(r"30\n30\nsize,count\n30,\d+\n", python("-c", script))
