"""Who buys, who comes back, and on what kind of trip."""

from components.customers import coming_back, lists, segments
from components.session.studies import current
from components.widgets import views

tabs = {
    "Segments": segments.tab,
    "Coming back": coming_back.repeats,
    "Second order": coming_back.second_order,
    "Lists": lists.tab,
}
views.tabs(current(), "customers", tabs)
