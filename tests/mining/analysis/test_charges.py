"""Charges stay in what counts and out of what advises, wherever that is asked for."""

import numpy as np
import polars as pl
import pytest

import mining
from mining.cli import main
from mining.export.report import compose

LINE = "Left out as charges or placeholders: POSTAGE."


@pytest.fixture(scope="module")
def till(tmp_path_factory):
    """Postage goes with lamps and never with ice, and tea goes with milk."""
    random = np.random.default_rng(0)
    names = ["POSTAGE", "Lamp", "Ice", "Tea", "Milk", *(f"thing {n}" for n in range(25))]
    held = random.random((4000, 30)) < 0.12
    held[:, 0] = (held[:, 0] | held[:, 1]) & ~held[:, 2]
    held[:, 4] |= held[:, 3] & (random.random(4000) < 0.5)
    receipts, items = np.nonzero(held)
    path = tmp_path_factory.mktemp("charges") / "till.csv"
    pl.DataFrame({"receipt": receipts, "item": np.array(names)[items]}).write_csv(path)
    return path


@pytest.fixture(scope="module")
def baskets(till):
    return mining.read_baskets(till)


def names_postage(result):
    return "POSTAGE" in result.to_polars().write_json()


@pytest.mark.parametrize(
    "advice",
    [
        mining.shortlist,
        mining.rarely_together,
        lambda baskets, **how: mining.companions(baskets, "Lamp", **how),
        lambda baskets, **how: mining.Recommender(baskets, **how).suggest(["Lamp"], top=99),
        lambda baskets, **how: mining.Recommender(baskets, "rules", **how).suggest([]),
        lambda baskets, **how: mining.Recommender(baskets, **how).also_bought(),
    ],
)
def test_a_keyword_lets_them_into_advice(baskets, advice):
    assert not names_postage(advice(baskets)) and names_postage(advice(baskets, include_charges=True))


def test_they_stay_in_counts_and_change_no_other_finding(baskets):
    assert names_postage(mining.mine_rules(baskets)) and names_postage(mining.mine_itemsets(baskets))
    without, included = mining.shortlist(baskets), mining.shortlist(baskets, include_charges=True)
    assert (without.left_out, included.left_out) == (("POSTAGE",), ())
    assert without.frame.equals(included.frame.filter(~pl.col("items").list.contains("POSTAGE"))) and len(
        without
    )


def test_one_that_is_asked_for_by_name_is_answered(baskets):
    assert mining.companions(baskets, "POSTAGE").frame["consequent"][0][0] == "Lamp"
    assert (
        mining.Study(baskets).changed(finding={"items": ["Lamp", "POSTAGE"]}).table("finding")["confirmed"][0]
    )


def test_the_commonest_pairs_leave_them_out_too():
    found = mining.shortlist(mining.Baskets.from_lists([["NONE", "Tea"]] * 3 + [["Tea", "Jam"]]))
    assert found.unconfirmed.frame["items"].to_list() == [["Jam", "Tea"]]


def test_hit_rates_hide_no_charge():
    baskets = mining.Baskets.from_lists([["NONE", "Tea"]] * 100 + [["NONE", "POSTAGE"]] * 100)
    assert mining.evaluate(baskets, top=1).frame["hit_rate"].to_list() == [1] * 6


@pytest.mark.parametrize(
    "command",
    [["findings"], ["findings", "--rarely-together"], ["companions", "--of", "Lamp"], ["recommend"]],
)
def test_a_flag_lets_them_in_and_a_line_says_so(till, capsys, command):
    for flags in [], ["--include-charges"]:
        with pytest.raises(SystemExit, match="0"):
            main([*command, str(till), *flags])
        table, notes = capsys.readouterr()
        assert ("POSTAGE" in table) == bool(flags) == (LINE not in notes)


def test_the_report_takes_the_flag(till, tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(till), "--include-charges", "-o", str(tmp_path / "report.html")])
    assert "<h3>Lamp → POSTAGE" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_report_says_what_it_leaves_out(baskets):
    study = mining.Study(baskets)
    report, included = compose(study), compose(study.changed(charges={"include_charges": True}))
    assert LINE in report.to_html() and [box.entry.title for box in report.boxes] == ["Tea → Milk"]
    assert LINE not in included.to_html() and included.boxes[0].entry.title == "Lamp → POSTAGE"
