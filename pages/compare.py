"""When and where: hot spots, two slices side by side, and one rule across hours, days, months or stores."""

from components.compare.views import one_rule, opening, spots, two_slices
from components.session.studies import current
from components.widgets import views

study = current()
tabs = {"Hot spots": spots, "Two slices": two_slices, "One rule": one_rule}
views.tabs(study, "compare", tabs, opening(study))
