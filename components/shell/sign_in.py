"""Sign-in through OpenID Connect, in front of every page."""

import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from components.text import plain
from mining.cli.hosting import Hosting

# The standard claim, and Microsoft's for an address whose domain the tenant has shown to be its own.
_VERIFIED_CLAIMS = ("email_verified", "xms_edov")


def is_required() -> bool:
    return has_section("auth")


def has_section(name: str) -> bool:
    return st.secrets.load_if_toml_exists() and name in st.secrets


def person() -> str | None:
    """The email address of whoever is signed in and let in."""
    return person_in(st.user.to_dict()) if is_required() else None


def person_in(claims: Mapping[str, Any]) -> str | None:
    """The same, from the claims of a sign-in."""
    return str(claims["email"]).lower() if claims.get("is_logged_in") and not _refusal(claims) else None


def admitted() -> bool:
    """Whether this person may go on. If not, they are shown why."""
    if not is_required() or person():
        return True
    st.title("basketlens")
    if st.user.is_logged_in and not _has_lapsed(claims := st.user.to_dict()):
        st.error(f"{plain(claims.get('email') or 'An account with no email address')} {_refusal(claims)}.")
        st.button("Sign out", on_click=st.logout)
        return False
    st.write(
        "Your sign-in has run out. Sign in again to go on."
        if st.user.is_logged_in
        else "Sign in to see this server's data."
    )
    for provider in (providers := _providers()):
        label = f"Sign in with {plain(provider.title())}" if provider and len(providers) > 1 else "Sign in"
        st.button(label, on_click=st.login, args=[provider], type="primary")
    return False


def account() -> None:
    if is_required():
        st.button(
            f"Sign out {plain(st.user.email)}", on_click=st.logout, type="tertiary", icon=":material/logout:"
        )


def _providers() -> list[str | None]:
    """None stands for the one whose details are in `[auth]` itself."""
    section = st.secrets["auth"]
    named = [
        name for name, details in section.items() if isinstance(details, Mapping) and "client_id" in details
    ]
    return [None, *named] if "client_id" in section or not named else [*named]


def _refusal(claims: Mapping[str, Any]) -> str:
    hosting = Hosting.from_environment()
    said = {str(claims[name]).lower() for name in _VERIFIED_CLAIMS if name in claims}
    if said - {"true", "1"}:
        return "is not verified"
    # With some providers, anyone who makes an account can type another's address into it.
    if not said and not hosting.trust_emails:
        return "is not marked as verified by the sign-in provider. The server's operator can set that up"
    if not hosting.admits(str(claims.get("email") or "")):
        return "is not on this server's allow-list"
    return "must sign in again" if _has_lapsed(claims) else ""


def _has_lapsed(claims: Mapping[str, Any]) -> bool:
    """The cookie lasts a month, in which the provider is never asked whether the account still stands."""
    return time.time() - float(claims.get("iat") or 0) > Hosting.from_environment().sign_in_hours * 3600
