"""The rule explorer: filters, then a table, a scatter plot, a matrix, groups or the itemsets."""

from components.rules.views import groups, itemsets, matrix, scatter, table
from components.session.studies import current
from components.widgets import thresholds, views

study = current()
thresholds.sidebar(study, bool(study.settings.rules.best) and study.settings.tabs.get("rules") != "Itemsets")
views.tabs(
    study,
    "rules",
    {"Table": table, "Scatter": scatter, "Matrix": matrix, "Groups": groups, "Itemsets": itemsets},
)
