"""Who buys, who comes back, and on what kind of trip."""

from components.customers import coming_back, lists, segments, trips
from components.session.studies import current
from components.widgets import views

tabs = {
    "Segments": segments.tab,
    "Coming back": coming_back.repeats,
    "Second order": coming_back.second_order,
    "Lists": lists.tab,
    "Kinds of trip": trips.tab,
}
study = current()
views.tabs(study, "customers", tabs, "" if study.whole.has("customer") else "Kinds of trip")
