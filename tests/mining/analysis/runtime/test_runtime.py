import time

import numba
import pytest

from mining import Baskets, Cancelled, InputError, Job, Thresholds, mine_itemsets
from mining.analysis.runtime.cases import by_density, by_length, by_support, support_steps
from mining.analysis.runtime.charts import itemsets_plot, runtime_plot
from mining.analysis.runtime.curves import Curves, Run
from mining.analysis.synthetic import generate_baskets

BASKETS = generate_baskets(2000, 60, 6)
SERIES = by_support(BASKETS, [200, 50, 10], Thresholds())


def measured(algorithms, series=SERIES, limit=60, job=None):
    curves = Curves()
    list(curves.measure(series, algorithms, limit, job))
    return curves


def tamper(monkeypatch, change):
    """Pass each result of the algorithm "eclat" through `change`."""

    def mine(*args, algorithm, **kwargs):
        found = mine_itemsets(*args, algorithm=algorithm, **kwargs)
        return change(found) if algorithm == "eclat" and found.n == len(BASKETS) else found

    monkeypatch.setattr("mining.analysis.runtime.curves.mine_itemsets", mine)


def test_every_algorithm_is_timed_at_every_point_and_they_agree():
    algorithms = ["auto", "apriori", "mlxtend-fpgrowth"]
    curves = measured(algorithms)
    table = curves.table(SERIES, algorithms)
    sizes = [len(mine_itemsets(BASKETS, min_count=count)) for count in (200, 50, 10)]
    assert table["itemsets"].to_list() == sizes * 3
    assert table["support"].to_list() == [0.1, 0.025, 0.005] * 3
    assert (table["seconds"] > 0).all()
    assert curves.agreement(algorithms).sentence.startswith("All 3 algorithms agree")
    assert curves.agreement(["auto"]) is None


def test_one_wrong_count_is_a_disagreement(monkeypatch):
    def miscount(found):
        found.counts[-1] += 1
        return found

    tamper(monkeypatch, miscount)
    assert not measured(["auto", "eclat"]).agreement(["auto", "eclat"]).holds


def test_a_run_that_compiled_is_not_counted(monkeypatch):
    fresh = numba.njit(lambda: 1)

    def compile_slowly(found):
        if not fresh.signatures:
            fresh()
            time.sleep(1)
        return found

    tamper(monkeypatch, compile_slowly)
    assert measured(["eclat"]).runs["eclat", 0].seconds < 1
    assert fresh.signatures


def test_mlxtend_is_stopped_at_the_limit_and_its_curve_ends_there():
    series = by_support(generate_baskets(50_000, 300, 10), [20, 10], Thresholds())
    curves = measured(["mlxtend-fpgrowth"], series, limit=0.3)
    assert curves.runs == {("mlxtend-fpgrowth", 0): Run("stopped", 0.3)}
    assert curves.shortfalls(series, ["mlxtend-fpgrowth"]) == [
        "mlxtend-fpgrowth was stopped at 0.04%, after 300 ms."
    ]
    assert curves.missing(series, ["mlxtend-fpgrowth"], 0.3) == []
    assert len(curves.missing(series, ["mlxtend-fpgrowth"], 5)) == 2
    plot = runtime_plot(curves.table(series, ["mlxtend-fpgrowth"]), series)
    assert ("stopped after 300 ms",) in [trace.customdata for trace in plot.data]


def test_a_refusal_is_noted_with_its_reason():
    curves = measured(["brute-force"], by_support(BASKETS, [10, 5], Thresholds()))
    assert list(curves.runs) == [("brute-force", 0)]
    assert "too many combinations" in curves.runs["brute-force", 0].note


def test_an_interrupted_measurement_keeps_its_points_and_goes_on_from_them():
    curves, job = Curves(), Job()
    points = curves.measure(SERIES, ["auto"], 60, job)
    first = next(points)
    job.cancel()
    with pytest.raises(Cancelled):
        next(points)
    assert len(list(curves.measure(SERIES, ["auto"], 60))) == 2
    assert curves.runs["auto", 0] is first


def test_support_falls_until_the_result_is_about_as_large_as_allowed(monkeypatch):
    monkeypatch.setattr("mining.analysis.runtime.cases.MOST_ITEMSETS", 3000)
    steps = support_steps(BASKETS, Thresholds())
    assert steps == sorted(set(steps), reverse=True)
    assert len(mine_itemsets(BASKETS, min_count=steps[0])) >= 5
    assert 1500 < len(mine_itemsets(BASKETS, min_count=steps[-1])) <= 3000


@pytest.mark.parametrize("lists", [[["a"]], [[]], [["a"], ["b"]], [range(60)], [range(60)] * 3], ids=len)
def test_the_least_data_still_gives_charts(lists):
    baskets = Baskets.from_lists(lists)
    series = by_support(baskets, support_steps(baskets, Thresholds()), Thresholds())
    table = measured(["auto"], series).table(series, ["auto"])
    assert table["outcome"].unique().to_list() == ["finished"]
    assert (
        runtime_plot(table, series).layout.xaxis.type
        == itemsets_plot(table, series).layout.xaxis.type
        == "log"
    )


def test_generated_cases_have_the_density_or_length_that_they_claim():
    for case in by_density(1000, Thresholds()).cases:
        assert case.baskets().rows.sizes.mean() / len(case.baskets().names) == pytest.approx(case.x, rel=0.05)
    for case in by_length(1000, Thresholds()).cases:
        assert case.baskets().rows.sizes.mean() == pytest.approx(case.x, rel=0.05)


def test_no_baskets_are_refused_with_a_message():
    with pytest.raises(InputError, match="no baskets"):
        by_support(Baskets.from_lists([]), [1], Thresholds())
