import doctest
import inspect
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import polars as pl
import pytest

import mining
from mining import Baskets, InputError, Recommender, Slice
from mining.analysis.exploration.ranking import Listing, RuleFilter, RuleKeywords
from mining.analysis.findings.shortlist import FindingKeywords

PACKAGE = Path(mining.__file__).parent
PAIR = [(["pasta"], ["sauce"])]
# What each analysis needs besides the baskets.
ANALYSES = {
    "shortlist": lambda _: (),
    "rarely_together": lambda _: (),
    "companions": lambda _: ("pasta",),
    "assess": lambda baskets: (mining.mine_rules(baskets),),
    "compare": lambda _: (PAIR,),
    "compare_slices": lambda _: (Slice(stores="A"),),
    "hot_spots": lambda _: (),
    "moves": lambda _: (),
    "evaluate": lambda _: (),
    "Recommender": lambda _: (),
}


@pytest.fixture(scope="module")
def baskets():
    lists = [["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 50
    plain = Baskets.from_lists(lists)
    lines = pl.DataFrame({"amount": [2.0] * 300, "cost": 1.0})
    return Baskets(plain.rows, plain.catalog, pl.DataFrame({"store": ["A", "B"] * 75}), lines)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=PACKAGE.parent, capture_output=True, text=True)


def loaded_by(code):
    run = python("-c", f"import sys; {code}; print(*sys.modules)")
    assert not run.stderr
    return set(run.stdout.split())


def test_dir_lists_the_names_without_importing_them():
    assert {*ANALYSES, "mine_rules", "read_baskets", "Settings", "Pin", "Study"} <= set(dir(mining))
    assert not loaded_by("import mining; dir(mining)") & {"numpy", "polars", "mining.baskets"}
    assert not hasattr(mining, "mine_rulez")


@pytest.mark.parametrize("name", mining.__all__)
def test_every_listed_name_exists(name):
    assert getattr(mining, name).__name__ == name


@pytest.mark.parametrize("module", ["comparison.groups", "recommendation.methods"])
def test_what_forms_read_is_light(module):
    assert not loaded_by(f"import mining.analysis.{module}") & {"numba", "scipy"}


@pytest.mark.parametrize(
    ("keywords", "options"), [(FindingKeywords, mining.FindingOptions), (RuleKeywords, RuleFilter)]
)
def test_typed_keywords_are_the_fields_of_their_options(keywords, options):
    assert set(keywords.__annotations__) == {field.name for field in fields(options)}


def test_mypy_rejects_mistakes_and_nothing_else(tmp_path):
    right = [
        "import mining",
        "from mining.analysis.exploration.ranking import Listing",
        "baskets = mining.Baskets.from_lists([['a', 'b']])",
        "listing = Listing(mining.mine_rules(baskets, min_support=0.1))",
        "listing.where(left='a', right=['b'], bounds=[('lift', 1, None)])",
        "total: int = mining.shortlist(baskets, top=3, order='strength').total",
    ]
    wrong = [
        "mining.mine_rulez",
        "mining.shortlist(baskets, tpo=3)",
        "mining.shortlist(baskets, order='best')",
        "mining.rarely_together(baskets, per_itme=3)",
        "listing.where(lfet='a')",
        "mining.hot_spots('sales.csv')",
        "mining.mine_rules(baskets, 0.01)",
        "mining.mine_rules(baskets, min_suport=0.1)",
    ]
    lines, snippet = right + wrong, tmp_path / "snippet.py"
    snippet.write_text("\n".join(lines))
    report = python("-m", "mypy", snippet).stdout
    assert [line for at, line in enumerate(lines, 1) if f"snippet.py:{at}: error" in report] == wrong
    assert (PACKAGE / "py.typed").exists()


@pytest.mark.parametrize("name", [*ANALYSES, "suggest", "also_bought"])
def test_help_gives_parameters_columns_and_an_example_that_runs(baskets, name):
    if name in ANALYSES:
        documented = getattr(mining, name)
        result = documented(baskets, *ANALYSES[name](baskets))
    else:
        documented = getattr(Recommender(baskets), name)
        result = documented()
    text = inspect.getdoc(documented)
    named = set(inspect.signature(documented).parameters) - {"keywords"}
    if name not in ("Recommender", "companions", "rarely_together"):
        named |= set(result.to_polars().columns)
    assert {word for word in named if f"`{word}`" not in text} == set()
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, name, None, 0))
    assert outcome.attempted and not outcome.failed


def test_help_lists_the_options_of_findings():
    assert all(f"{field.name}: " in mining.shortlist.__doc__ for field in fields(mining.FindingOptions))


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_says_how_to_make_baskets_and_a_job(baskets, name):
    analysis, others = getattr(mining, name), ANALYSES[name](baskets)
    for mistake in "sales.csv", Path("sales.csv"), [["pasta", "sauce"]], pl.DataFrame(), None:
        with pytest.raises(InputError, match="read_baskets"):
            analysis(mistake, *others)
    with pytest.raises(InputError, match=r"mining\.Job"):
        analysis(baskets, *others, job=4)


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda b: mining.shortlist(b, 10), "top=10"),
        (lambda b: mining.shortlist(b, tpo=10), "tpo"),
        (lambda b: mining.rarely_together(b, 0), "top=10"),
        (lambda b: mining.companions(b, ["pasta"]), "one item"),
        (lambda b: mining.assess(b, mining.mine_rules(b).to_polars()), "mine_rules"),
        (lambda b: mining.compare(b, "hour"), "Give mined rules"),
        (lambda b: mining.compare(b, 0.01), "Give mined rules"),
        (lambda b: mining.compare(b, [(1, 2)]), "Give mined rules"),
        (lambda b: mining.compare(b, mining.mine_itemsets(b)), "Give mined rules"),
        (lambda b: mining.compare(b, PAIR, ["store"]), "by='weekday'"),
        (lambda b: mining.compare_slices(b, "sat"), r"mining\.Slice"),
        (lambda b: mining.compare_slices(b, Slice(stores="A"), mining.Thresholds()), "rules="),
        (lambda b: mining.compare_slices(b, Slice(stores="A"), rules=0.01), "Give mined rules"),
        (lambda b: mining.hot_spots(b, "store"), "top=10"),
        (lambda b: mining.evaluate(b, 0.2), "top=10"),
        (lambda b: mining.evaluate(b, methods=3), "cosine"),
        (lambda b: mining.evaluate(b, seed="x"), "seed=1"),
        (lambda b: Recommender(b, ["cosine"]), "regression"),
        (lambda b: Recommender(b, "rules", thresholds=0.01), r"mining\.Thresholds"),
        (lambda b: Recommender(b).suggest(5), "list of item names"),
        (lambda b: Recommender(b).suggest([["pasta"], ["tea"]]), "one cart"),
        (lambda b: Recommender(b).suggest("pasta", "sauce"), "top=10"),
        (lambda b: Recommender(b).also_bought("pasta"), "top=10"),
        (lambda b: Listing(mining.mine_rules(b)).where("pasta"), "right="),
        (lambda b: mining.mine_rules(b, 0.01), "min_support"),
    ],
)
def test_misuse_says_what_to_write(baskets, misuse, advice):
    with pytest.raises(InputError, match=advice):
        misuse(baskets)
