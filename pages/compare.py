"""When and where: hot spots, two slices, one rule across times or stores, and what a promotion did."""

from components.compare.effects import did_it_work
from components.compare.views import one_rule, opening, spots, two_slices
from components.session.studies import current
from components.widgets import views

study = current()
tabs = {"Hot spots": spots, "Two slices": two_slices, "One rule": one_rule, "Did it work?": did_it_work}
views.tabs(study, "compare", tabs, opening(study))
