"""Streamlit still has the private parts that the dashboard uses. tests/test_served.py runs the others."""

import inspect

from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.testing.v1 import AppTest

from components import internals


def test_a_run_knows_its_session_and_can_drop_its_uploads():
    def script():
        import streamlit as st

        from components import internals

        internals.drop_uploads()
        st.text(internals.session_id())

    page = AppTest.from_function(script).run()
    assert not page.exception and page.text[0].value


def test_sessions_can_be_asked_after_and_closed():
    for method in (Runtime.is_active_session, Runtime.close_session):
        assert list(inspect.signature(method).parameters) == ["self", "session_id"]


def test_no_address_is_looked_up(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: "looked up")
    internals.stop_address_lookups()
    assert net_util.get_external_ip() is net_util.get_internal_ip() is None
