"""Every level at which a count is taken to be beyond chance, and the corrections for making many tests."""

from typing import Any

import numpy as np

from mining.measures import Floats

# The share of false findings, substitutes and changes that is put up with, and the reach of a 95% interval.
FALSE_SHARE = 0.05
Z = 1.959963984540054
# Two slices share it out, so that it also bounds the chance of any claim where nothing has changed.
FALSE_CHANGES = {"item": FALSE_SHARE / 2, "pair": FALSE_SHARE / 4, "rule": FALSE_SHARE / 4}
# The p-value at which a pin has moved. A report may hold dozens, and each was picked for looking its best.
FALSE_DRIFT = 0.001
# The p-value at which stores or months differ enough to set a move's assumption. Dozens of moves are tried.
FALSE_BETTER = 0.005
# The p-value that a pair needs under the quick model to be weighed as a hot spot, and by customers and days.
HOT_SPOT_SCREEN = 1e-4
HOT_SPOT_BY_UNITS = 1e-5

# Below this many baskets no finding is tested, and no pair is compared or called a hot spot.
LEAST_COUNT = 5
LEAST_COMPARED = 10
# With fewer ordinary weeks than this, nothing is known of how far weeks differ, and no effect is tested.
LEAST_WEEKS = 4

# Added to the number of customers or days for the degrees of freedom. Less is known with few of them, but
# never nothing, since baskets are not taken to vary less than independent ones.
SPARE_FREEDOM = 2

# The buyers who are taken for regulars, and the p-value that a hot spot still needs with each counted once.
HANDFUL = 5
HOT_SPOT_WITHOUT_REGULARS = 0.01

# However sure the test is, a count must be this many times what was expected: at least, to be a hot spot or
# a pair in its own right, and at most, to be a substitute. A slighter gap may be the model's own error.
HOT_SPOT_RATIO = 1.5
LINKED_RATIO = 2
SUBSTITUTE_RATIO = 0.5
# The deviance of a count that is four standard deviations from what was expected.
CLEAR_DEVIANCE = 8


def bonferroni(tests: Any, level: float = FALSE_SHARE) -> Any:
    """The p-value that each of so many tests needs, for `level` to bound the chance of any false one."""
    return level / np.maximum(tests, 1)


def p_cutoff(p_values: Floats, tests: int, level: float = FALSE_SHARE) -> float:
    """The largest p-value that passes Benjamini and Hochberg's correction. Tests left out count as failed."""
    steps = bonferroni(tests, level) * np.arange(1, len(p_values) + 1)
    return float(steps[np.sort(p_values) <= steps].max(initial=bonferroni(tests, level)))
