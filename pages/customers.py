"""Who buys, who comes back, and on what kind of trip."""

from components.customers import segments
from components.session.studies import current
from components.widgets import views

tabs = {"Segments": segments.tab}
views.tabs(current(), "customers", tabs)
