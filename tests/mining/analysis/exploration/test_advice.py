import pytest

import mining
from mining import Baskets, Job, Study
from mining.analysis.exploration import advice
from mining.cli import main
from mining.core.cache import Cache

# Twelve items that are in every basket explode, and hide a rare pair with a lift of 10.
DENSE = [[*range(12), *(["gin", "tonic"] if at < 2 else [])] for at in range(20)]


def on_a_page(lists, **how):
    study, told = Study(Baskets.from_lists(lists), **how), []
    study.on_excess = told.append
    return study, told


@pytest.mark.parametrize("budget", [1_000, 10_000], ids=["no support fits", "a higher one fits"])
def test_past_the_budget_it_says_what_was_not_searched_and_offers_a_length_that_works(budget):
    study, told = on_a_page(DENSE, job=Job(budget=budget))
    study = study.changed(thresholds={"min_count": 1, "min_lift": 3})
    words, changes = advice.way_out(study, study.result("rules"))
    assert "too many to search" in words and "was searched" in told[0]
    assert list(changes) == ["max_length"]
    assert len(study.changed(thresholds=changes).result("rules"))


def test_little_memory_gives_the_complete_result_at_a_support_that_fits():
    class Small(Cache):
        room = 400_000

    lists = [range(at % 12 + 1) for at in range(120)]
    study, told = on_a_page(lists, cache=Small())
    rules = study.changed(thresholds={"min_count": 1}).rules()
    assert 0 < rules.nbytes < Small.room and "a support that fits" in told[0]
    assert rules.to_polars().equals(mining.mine_rules(study.baskets, rules.thresholds).to_polars())


@pytest.fixture
def rules(tmp_path, capsys):
    (file := tmp_path / "baskets.txt").write_text("a,b,c\n" * 2 + "a,d\n" * 5 + "e,f\n")

    def run(*flags, status="0"):
        with pytest.raises(SystemExit, match=status):
            main(["rules", str(file), "--format", "csv", *flags])
        out, err = capsys.readouterr()
        return out.splitlines()[1:], err

    return run


def test_an_empty_result_suggests_flags_that_give_rules(rules):
    rows, notes = rules("--min-count", "20000", "--min-lift", "99")
    flags, best = notes.partition("Try ")[2].partition(".\n")[0].split(", or ")
    assert not rows and rules(*flags.split())[0] and rules(*best.split())[0]


def test_the_command_says_what_it_leaves_out(rules):
    (one, notes), (every, _) = rules(), rules("--max-consequent", "none")
    assert f"Left out: {len(every) - len(one)} rules with several items on the right" in notes
    assert "only rules with a confidence of 50% were mined" in rules("--bounds", "confidence=0.1..")[1]


def test_the_best_need_no_support_or_confidence(rules):
    rows, notes = rules("--best", "3", "--left", "a")
    assert len(rows) == 3 and "a support of 20% (2 baskets), a confidence of 28%" in notes
    assert "finds its own support" in rules("--best", "3", "--min-count", "2", status="2")[1]


@pytest.mark.parametrize("limit", ["confidence=50..", "lift=5..2", "lift=nan..", "count=..-1"])
def test_a_limit_that_makes_no_sense_is_refused(rules, limit):
    assert "--bounds" in rules("--bounds", limit, status="2")[1]
