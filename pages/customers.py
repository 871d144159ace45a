"""Who buys, who comes back, and on what kind of trip."""

from components.session.studies import current
from components.widgets import views

views.tabs(current(), "customers", {})
