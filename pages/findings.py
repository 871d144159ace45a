"""The home page: the associations that hold up, and the pairs that are rarely together."""

from components.findings import categories, lists
from components.session.studies import current
from components.widgets import views

views.tabs(
    current(),
    "findings",
    {
        "Bought together": lists.bought_together,
        "All findings": lists.every_finding,
        "Categories": categories.heatmap,
        "Bundles": lists.bundles,
        "Rarely together": lists.rarely_together,
    },
)
