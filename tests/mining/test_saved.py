import io
import json
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import mining
from mining import saved
from mining.analysis.overview.totals import item_frequencies
from mining.reading import Upload
from mining.search import subsets
from tests.harness import ROOT

VERSION_1 = Path(__file__).with_name("fixtures") / "itemsets-v1.parquet"
LISTS = [["tea", "jam", "007"]] * 3 + [["tea", "jam"], ["jam", "007"], ["=1+1"], []]
LIMITS = [
    {},
    {"max_length": 3},
    {"min_length": 3},
    {"contains": "Spaghetti"},
    {"exclude": "Bananas"},
    {"min_value": 9},
]


@pytest.fixture(scope="module")
def baskets():
    return mining.read_baskets(ROOT / "data" / "supermarket.parquet")


@pytest.fixture
def path(tmp_path):
    saved.save(mining.mine_itemsets(mining.Baskets.from_lists(LISTS), min_count=2), tmp_path / "x.parquet")
    return tmp_path / "x.parquet"


def rewritten(path, table=lambda table: table, **changes):
    """The file as another program would write it back, metadata and all."""
    metadata = pq.read_metadata(path).metadata
    if changes:
        metadata[b"basketlens.itemsets"] = json.dumps(json.loads(metadata[b"basketlens.itemsets"]) | changes)
    del metadata[b"ARROW:schema"]
    file = io.BytesIO()
    pq.write_table(table(pq.read_table(path)).replace_schema_metadata(metadata), file)
    return Upload("x.parquet", file.getvalue())


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
@pytest.mark.parametrize("limits", LIMITS, ids=str)
def test_a_file_gives_what_the_baskets_give(baskets, tmp_path, limits, kind):
    found = mining.mine_itemsets(baskets, min_support=0.002, kind=kind, **limits)
    saved.save(found.top(len(found)), tmp_path / "x.parquet")
    opened = saved.load(tmp_path / "x.parquet")
    assert_frame_equal(opened.itemsets().to_polars(), found.to_polars())
    assert_frame_equal(opened.frequencies, item_frequencies(baskets)["item", "count", "support"])

    asked = {
        "min_support": 0.002 if kind == "maximal" else 0.003,
        "min_confidence": 0.2,
        "max_consequent": None,
    }
    ours, theirs = opened.rules(**asked), mining.mine_rules(baskets, kind=kind, **asked, **limits)
    assert len(theirs) > 0
    assert_frame_equal(ours.to_polars(), theirs.to_polars())
    assert ours.redundant().tolist() == theirs.redundant().tolist()


@given(
    st.lists(st.lists(st.sampled_from("abcdef")), max_size=12),
    st.sampled_from(["frequent", "closed", "maximal"]),
    st.integers(1, 3),
    st.sampled_from([None, 1, 2]),
)
def test_frequent_itemsets_give_every_kind_at_tighter_thresholds(
    tmp_path_factory, lists, kind, count, length
):
    baskets, path = mining.Baskets.from_lists(lists), tmp_path_factory.mktemp("saved") / "x.parquet"
    saved.save(mining.mine_itemsets(baskets, min_count=1, max_length=length and length + 1), path)
    asked = {"kind": kind, "min_count": count, "max_length": length}
    opened = saved.load(path)
    assert_frame_equal(
        opened.itemsets(**asked).to_polars(), mining.mine_itemsets(baskets, **asked).to_polars()
    )
    assert_frame_equal(opened.rules(**asked).to_polars(), mining.mine_rules(baskets, **asked).to_polars())


def test_the_file_is_an_ordinary_table(path):
    table = pl.read_parquet(path)
    assert table.schema == {
        "items": pl.List(pl.String),
        "length": pl.Int32,
        "count": pl.Int64,
        "support": pl.Float64,
    }
    assert (["tea", "jam"], 2, 4, 4 / 7) in table.rows()


def test_version_1_still_opens():
    opened = saved.load(Upload("old.parquet", VERSION_1.read_bytes()))
    assert (opened.n, opened.origin.source, opened.origin.slice.label) == (7, "tiny.csv", "weekends")
    assert opened.frequencies.rows()[-1] == ("=1+1", 1, 1 / 7)
    rules = opened.rules(min_confidence=0.7).to_polars()["antecedent", "consequent", "confidence"]
    assert sorted(rules.rows()) == [
        (["007", "jam"], ["tea"], 0.75),
        (["tea", "007"], ["jam"], 1.0),
        (["tea", "jam"], ["007"], 0.75),
    ]


@pytest.mark.parametrize(
    ("mined", "asked", "words"),
    [
        ({}, {"min_support": 0.1}, r"a support of 29% \(2 baskets\)"),
        ({"max_length": 2}, {"max_length": None}, "a maximum length of 2"),
        ({"min_length": 2}, {"min_length": 1}, "a minimum length of 2"),
        ({"contains": "tea"}, {"contains": ()}, "'tea' required"),
        ({"exclude": "tea"}, {"exclude": ()}, "'tea' excluded"),
        ({"max_length": 2}, {"kind": "closed"}, "depends on larger ones"),
        ({"kind": "closed"}, {"kind": "frequent"}, "Only closed itemsets"),
    ],
)
def test_asking_for_more_than_was_mined_names_the_limit(path, mined, asked, words):
    saved.save(mining.mine_itemsets(mining.Baskets.from_lists(LISTS), min_count=2, **mined), path)
    with pytest.raises(mining.InputError, match=words):
        saved.load(path).rules(**asked)


def test_itemsets_with_too_many_subsets_are_saved_but_give_no_rules(path, monkeypatch):
    monkeypatch.setattr(subsets, "MOST_SUBSETS", 1000)
    saved.save(mining.mine_itemsets(mining.Baskets.from_lists([range(60)]), kind="maximal"), path)
    assert saved.load(path).itemsets().to_polars()["length"].to_list() == [60]
    with pytest.raises(mining.InputError, match="too many to save"):
        saved.load(path).rules()


def test_part_of_a_result_is_refused_and_the_old_file_stays(path):
    before = path.read_bytes()
    with pytest.raises(mining.InputError, match="whole result"):
        saved.save(saved.load(path).itemsets().top(2), path)
    assert path.read_bytes() == before


def test_only_saved_files_are_recognised(path):
    assert saved.is_saved(path) and saved.is_saved(Upload("any name", path.read_bytes()))
    others = [
        ROOT / "data" / "supermarket.parquet",
        ROOT / "data",
        "missing",
        Upload("a.csv", b"a,b"),
        None,
        [path],
    ]
    assert not any(map(saved.is_saved, others))


def test_a_later_version_asks_for_an_upgrade(path):
    with pytest.raises(mining.InputError, match=r"version 2 .* Upgrade"):
        saved.load(rewritten(path, version=2, items="in some new form"))


def test_a_file_that_was_changed_is_refused(path):
    assert len(saved.load(rewritten(path)).found) == 7
    for changed in (
        rewritten(path, lambda table: table.slice(1)),
        rewritten(path, n=8),
        rewritten(path, items=None),
    ):
        with pytest.raises(mining.InputError, match="damaged, or was changed"):
            saved.load(changed)


def test_a_damaged_byte_never_changes_the_result(path):
    data, right = path.read_bytes(), saved.load(path).rules().to_polars()
    for at in range(0, len(data), 7):
        try:
            opened = saved.load(Upload("x", data[:at] + bytes([data[at] ^ 5]) + data[at + 1 :]))
        except mining.InputError:
            continue
        assert_frame_equal(opened.rules().to_polars(), right)


def test_a_file_past_the_budget_is_refused(path):
    with pytest.raises(mining.InputError, match="budget of 3"):
        saved.load(path, mining.Job(budget=3))
