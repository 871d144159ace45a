"""When and where: hot spots, two slices side by side, and one rule across hours, days, months or stores."""

from components.compare import views as slice_views
from components.view import current
from components.widgets import show

view = current()
show.tabs(
    {
        "Hot spots": lambda: slice_views.spots(view),
        "Two slices": lambda: slice_views.two_slices(view),
        "One rule": lambda: slice_views.one_rule(view),
    },
    slice_views.TAB,
    default="Two slices" if view.settings.slice.roles else "Hot spots",
)
