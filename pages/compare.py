"""When and where: hot spots, two slices side by side, and one rule across hours, days, months or stores."""

from components.compare.views import one_rule, spots, two_slices
from components.session.studies import current
from components.widgets import views

study = current()
default = "Two slices" if study.settings.slice.roles else "Hot spots"
views.tabs(study, "compare", {"Hot spots": spots, "Two slices": two_slices, "One rule": one_rule}, default)
