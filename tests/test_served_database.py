"""A query that the operator has named, on the real dashboard and a real PostgreSQL."""

import json

from tests import databases
from tests.harness import Tab, dashboard


def test_visitors_open_and_refresh_a_named_query_and_never_see_the_password(browser, require, tmp_path):
    require(databases.POSTGRES, "PostgreSQL")
    add = (
        "INSERT INTO sales SELECT n, p FROM generate_series({}, {}) n, unnest(ARRAY['tea', 'scone']) p".format
    )
    with databases.postgresql() as url, (log := tmp_path / "log").open("w") as errors:
        databases.execute(url, "CREATE TABLE sales (receipt int, product text)", add(1, 12))
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit/secrets.toml").write_text(
            f'[databases.Tills]\nurl = {json.dumps(url)}\ntable = "sales"\n'
            f'[databases.Broken]\nurl = {json.dumps(url.replace("ann:", "intern7:"))}\ntable = "sales"\n'
        )
        with dashboard(cwd=tmp_path, stderr=errors) as server:
            tab = Tab(browser, server.url).open("items").choose("Data", "Database: Tills")
            databases.execute(url, add(13, 20))
            assert "Tills · 12 baskets" in tab.go("Data").text
            assert "Tills · 20 baskets" in tab.click("Refresh").text
            text = tab.choose("Data", "Database: Broken").text
            assert "did not give Broken" in text and "Tills · 20 baskets" in text
            assert not any(secret in tab.page.content() for secret in ("s3cret", "intern7"))
    assert "intern7" in log.read_text() and "s3cret" not in log.read_text()
