"""Who gets in, for how long, and through which provider."""

import shutil
import time

import pytest

from components.shell.sign_in import person_in
from tests import test_served
from tests.harness import Tab, dashboard, free_port
from tests.test_served import nginx, sign_in

provider = test_served.provider

ANN = {"is_logged_in": True, "email": "Ann@shop.example", "email_verified": True}


@pytest.mark.parametrize(
    ("claims", "hours_ago", "trusting", "admitted"),
    [
        ({}, 11, False, True),
        ({}, 13, False, False),
        ({"iat": None}, 0, False, False),
        ({"email": "ann@other.example"}, 0, True, False),
        ({"email_verified": "false"}, 0, True, False),
        ({"email_verified": None}, 0, False, False),
        ({"email_verified": None}, 0, True, True),
        ({"email_verified": None, "xms_edov": True}, 0, False, True),
        ({"email_verified": None, "xms_edov": False}, 0, True, False),
        ({"is_logged_in": False}, 0, True, False),
    ],
)
def test_only_a_fresh_sign_in_of_a_verified_address_counts(
    monkeypatch, claims, hours_ago, trusting, admitted
):
    monkeypatch.setenv("BASKETLENS_ALLOW", "shop.example")
    monkeypatch.setenv("BASKETLENS_TRUST_EMAILS", str(trusting))
    claims = ANN | {"iat": time.time() - hours_ago * 3600} | claims
    given = {name: value for name, value in claims.items() if value is not None}
    assert person_in(given) == ("ann@shop.example" if admitted else None)


def test_a_named_provider_signs_in_someone_in_many_groups_until_it_runs_out(
    browser,
    require,
    provider,
    tmp_path,
):
    require(shutil.which("nginx"), "nginx")
    port, upstream = free_port(), free_port()
    url = f"http://127.0.0.1:{port}/basketlens"
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(
        f'[auth]\nredirect_uri = "{url}/oauth2callback"\ncookie_secret = "{"s" * 40}"\n[auth.microsoft]\n'
        f'client_id = "lens"\nclient_secret = "secret"\n'
        f'server_metadata_url = "{provider.url}/.well-known/openid-configuration"\n'
    )
    flags = ["--url", url, "--allow", "shop.example"]
    groups = [f"{hash(str(at)):036x}" for at in range(60)]
    with nginx(tmp_path, port, upstream):
        with dashboard(*flags, port=upstream, cwd=tmp_path):
            tab = sign_in(Tab(browser, url).open(), "ann@shop.example", groups=groups)
            assert "50,000 baskets" in tab.open("data").text
        with dashboard(*flags, "--sign-in-hours", 1e-6, port=upstream, cwd=tmp_path):
            text = tab.open("data").text
            assert "has run out" in text and "baskets" not in text
