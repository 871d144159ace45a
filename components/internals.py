"""All that the dashboard needs of Streamlit's private parts. A new release may change any of them."""

from os.path import splitext
from pathlib import PurePosixPath
from typing import Any

from streamlit import config, net_util, runtime
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.server_util import get_url as get_url

# The sessions that each download was made for. Streamlit forgets that as soon as it has made one.
_made_for: dict[str, set[str]] = {}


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


def base_path() -> str:
    """With a slash at either end."""
    return f"/{config.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


def track_downloads() -> None:
    files = _files()
    make = files.execute_deferred

    def make_and_note(placeholder: str) -> str:
        session = files._deferred_callables.get(placeholder, {}).get("session_id")
        address = make(placeholder)
        _made_for.setdefault(PurePosixPath(address).stem, set()).add(session)
        return address

    files.execute_deferred = make_and_note


def sessions_offered(path: str) -> set[str] | None:
    """The sessions whose download is at this path, or None if it leads to no download."""
    if "/media/" not in path or path.startswith(f"{base_path()}static/"):
        return None
    files, id = _files(), splitext(path.rpartition("/media/")[2])[0]  # noqa: PTH122
    if (known := files._file_metadata.get(id)) and known.kind != MediaFileKind.DOWNLOADABLE:
        return None
    with files._lock:
        drawn = {session for session, ids in files._files_by_session_and_coord.items() if id in ids.values()}
    return drawn | _made_for.get(id, set())


def drop_downloads() -> None:
    """Free those that no session shows. Streamlit takes two calls to do it, and none after the last run."""
    files = _files()
    files.remove_orphaned_files()
    for id in _made_for.keys() - files._file_metadata.keys():
        del _made_for[id]


def _files() -> Any:
    return runtime.get_instance().media_file_mgr


def stop_address_lookups() -> None:
    """Keep Streamlit from asking an outside service for this machine's address."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
