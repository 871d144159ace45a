"""Sign-in through OpenID Connect, in front of every page."""

import streamlit as st

from components.text import plain
from mining.cli.hosting import Hosting


def is_required() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def admitted() -> bool:
    """Whether this person may go on. If not, they are shown why."""
    if not is_required():
        return True
    email = str(st.user.get("email") or "")
    # Some providers leave the claim out; none may deny it.
    verified = str(st.user.get("email_verified")).lower() != "false"
    if st.user.is_logged_in and verified and Hosting.from_environment().admits(email):
        return True
    st.title("basketlens")
    if st.user.is_logged_in:
        reason = "is not on this server's allow-list" if verified else "is not verified"
        st.error(f"{plain(email or 'An account with no email address')} {reason}.")
        st.button("Sign out", on_click=st.logout)
    else:
        st.write("Sign in to see this server's data.")
        st.button("Sign in", on_click=st.login, type="primary")
    return False


def account() -> None:
    if is_required():
        st.button(
            f"Sign out {plain(st.user.email)}", on_click=st.logout, type="tertiary", icon=":material/logout:"
        )
