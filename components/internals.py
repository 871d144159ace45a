"""All that the dashboard needs of Streamlit's private parts. A new release may change any of them."""

from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.server_util import get_url

__all__ = ["close_session", "drop_uploads", "get_url", "is_connected", "session_id", "stop_address_lookups"]


def session_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def drop_uploads() -> None:
    """Streamlit would keep this session's uploads until it ends, outside the memory bound."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def close_session(session: str) -> None:
    runtime.get_instance().close_session(session)


def stop_address_lookups() -> None:
    """Keep Streamlit from asking an outside service for this machine's address."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
