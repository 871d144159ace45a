"""Which names are one product, and which name stands for several. A row here stands for many lines."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import UNCATEGORISED
from mining.reading.column import Column, Ids, Mask, combined

Weights = NDArray[np.int64]
# For the marked rows, a frame of `row`, `minute` and the number of `lines` at that time.
Timeline = Callable[[Mask], pl.DataFrame]
_Path = tuple[str | None, ...]

# A name on fewer lines than this, and than this share of its code's commonest name, is a slip or a remark.
_FEW_LINES, _SMALL_SHARE = 10, 0.05
# A code with more names in use is a key for whatever has no code, such as "Miscellaneous".
_MOST_NAMES = 5
# Credit notes and early orders carry a name past its time, so a change of name need not be clean.
_STRAGGLERS = 0.25
_NEARLY_ALL = 0.9


def renamed(names: Column, codes: Column, lines: Weights, timeline: Timeline) -> Column:
    """The names, with those that follow each other under one code replaced by the latest common one."""
    pairs, first = combined([codes, names])
    code, name = pl.col("code"), pl.col("name")
    used = pl.DataFrame(
        {"code": codes.ids[first], "name": names.ids[first], "lines": np.bincount(pairs, lines)}
    ).with_row_index("pair")
    used = used.filter(code >= 0, name >= 0)
    if not used["code"].is_duplicated().any():
        return names
    common = pl.col("lines") >= (_SMALL_SHARE * pl.max("lines").over(code)).clip(upper_bound=_FEW_LINES)
    used = used.with_columns(common=common)
    # A rare name that is another code's own belongs to that product, and it is the code that slipped.
    used = used.filter(pl.col("common") | ~((pl.col("common") & (pl.col("lines") > 2)).any().over(name)))
    used = used.filter(pl.len().over(code) > 1, pl.sum("common").over(code) <= _MOST_NAMES)
    if used.is_empty():
        return names
    rivals = used.filter("common").filter(pl.len().over(code) > 1)["pair"]
    minutes = _minutes(timeline(np.isin(pairs, rivals)), pairs) if len(rivals) else {}
    goes_by = np.arange(len(first))
    for every, in_use in (
        used.group_by(code).agg("pair", own=pl.col("pair").filter("common")).drop("code").rows()
    ):
        if len(in_use) == 1:
            goes_by[every] = in_use[0]
        elif all(pair in minutes for pair in in_use) and (chain := _chain({p: minutes[p] for p in in_use})):
            goes_by[[pair for pair in every if pair in chain or pair not in in_use]] = _latest(chain)
    return names.take(first[goes_by][pairs])


def _minutes(timeline: pl.DataFrame, pairs: Ids) -> dict[int, np.ndarray]:
    """For each pair of code and name, the times of its lines in order."""
    timeline = timeline.with_columns(pair=pairs[timeline["row"].to_numpy()]).sort("pair", "minute")
    pair, minute, lines = (timeline[name].to_numpy() for name in ("pair", "minute", "lines"))
    keys, starts = np.unique(np.repeat(pair, lines), return_index=True)
    return dict(zip(keys.tolist(), np.split(np.repeat(minute, lines), starts[1:]), strict=False))


def _chain(minutes: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """Those of a code's names that follow each other; none if two of its main names run side by side."""
    chain: dict[int, np.ndarray] = {}
    most = max(map(len, minutes.values()))
    for pair, times in sorted(minutes.items(), key=lambda entry: -len(entry[1])):
        if all(_follow(times, others) for others in chain.values()):
            chain[pair] = times
        elif len(times) >= (1 - _NEARLY_ALL) * most:
            return {}
    return chain


def _follow(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether some moment has one name's lines before it and the other's after it, but for stragglers."""
    moments = np.union1d(one, other)
    ones, others = one.searchsorted(moments), other.searchsorted(moments)
    misplaced = min((len(one) - ones + others).min(), (len(other) - others + ones).min())
    # Among a handful of lines, chance alone would often leave just one on the wrong side.
    return bool(misplaced <= _STRAGGLERS * max(min(len(one), len(other)) - 4, 0))


def _latest(minutes: dict[int, np.ndarray]) -> int:
    """A name that was written once gives way to one that was written several times."""
    least = 2 if max(map(len, minutes.values())) > 2 else 1
    return max((pair for pair in minutes if len(minutes[pair]) >= least), key=lambda p: np.median(minutes[p]))


def told_apart(names: Column, parents: Sequence[Column], lines: Weights) -> Column:
    """The names, with what sets it apart added to each that stands under several parents."""
    paths, first = combined([names, *parents])
    own = names.ids[first]
    shared = np.flatnonzero((np.bincount(own + 1)[own + 1] > 1) & (own >= 0))
    if not len(shared):
        return names
    weights, labels = np.bincount(paths, lines), names.at(first)
    places = list(zip(*(parent.at(first[shared]) for parent in parents), strict=True))
    namesakes: dict[str, dict[_Path, float]] = defaultdict(dict)
    for name, place, weight in zip(
        spelled := labels.gather(shared).to_list(), places, weights[shared], strict=True
    ):
        namesakes[name][place] = weight
    found = {name: _labels(name, its) for name, its in namesakes.items()}
    labels.scatter(shared, [found[name][place] for name, place in zip(spelled, places, strict=True)])
    apart = Column.of(labels, names.name)
    return replace(apart, codes=apart.codes[paths])


def _labels(name: str, places: dict[_Path, float]) -> dict[_Path, str]:
    """The one that has nearly all of a name's lines keeps the plain name."""
    stands_for: dict[_Path, _Path] = {}
    weights: dict[_Path, float] = {}
    for place in sorted(places, key=lambda place: place.count(None)):
        # An unknown category differs from none, so it joins the only place that it can be.
        fits = [p for p in weights if all(a in (None, b) for a, b in zip(place, p, strict=True))]
        stands_for[place] = home = fits[0] if len(fits) == 1 else place
        weights[home] = weights.get(home, 0) + places[place]

    def label(place: _Path) -> str:
        rivals, marks = list(weights), []
        for level, parent in enumerate(place):
            if weights[place] >= _NEARLY_ALL * sum(weights[rival] for rival in rivals):
                break
            if len(alike := [rival for rival in rivals if rival[level] == parent]) < len(rivals):
                rivals = alike
                marks.append(parent or UNCATEGORISED.strip("()"))
        return f"{name} ({', '.join(marks)})" if marks else name

    return {place: label(home) for place, home in stands_for.items()}


def is_under(level: Column, other: Column) -> bool:
    """Whether at least half of a level's values have one parent, as they do not where two levels cross."""
    first = combined([level, other])[1]
    own = level.ids[first]
    parents = np.bincount(own[(own >= 0) & (other.ids[first] >= 0)])
    return bool(np.count_nonzero(parents == 1) >= np.count_nonzero(parents > 1))


def usual(column: Column, groups: Ids, n: int, lines: Weights) -> Column:
    """For each of `n` groups, the value that most of its lines have: the first seen in a tie."""
    known = np.flatnonzero((groups >= 0) & column.filled)
    groups, codes = groups[known], column.codes[known]
    best = np.full(n, len(column.spellings), np.int32)
    best[groups] = codes
    if (best[groups] != codes).any():
        tally = pl.DataFrame({"group": groups, "code": codes, "lines": lines[known]})
        tally = tally.group_by("group", "code", maintain_order=True).sum()
        tally = tally.sort("lines", descending=True, maintain_order=True).unique("group", keep="first")
        best[tally["group"].to_numpy()] = tally["code"].to_numpy()
    return Column(column.name, column.spellings.extend_constant(None, 1), best).take(slice(None))
