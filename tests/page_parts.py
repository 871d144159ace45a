"""Finding things on a page that `AppTest` has drawn."""

from dataclasses import replace


def settings_of(page):
    return page.session_state["session"].current.settings


def control(widgets, key):
    """The widget that `bound` drew under a key."""
    return next(widget for widget in widgets if widget.key and widget.key.partition("|")[0] == key)


def on_tab(page, key, name):
    session = page.session_state["session"]
    settings = session.current.settings.changed(tabs={key: name})
    session.current = replace(session.current, settings=settings)
    assert not page.run().exception
    return page


def opened(page, key):
    """With a popover or expander open for the next run."""
    page.session_state[key] = True
    return page
