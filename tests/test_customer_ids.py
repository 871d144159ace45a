"""A customer's id is in the list that is downloaded to write to them, and nowhere else."""

import re

import pytest

from mining import Pin, Settings, Slice, Study
from mining.analysis.privacy import names_customers
from mining.cli import main
from mining.export.report import compose
from mining.library.library import Library
from tests.harness import Tab, dashboard
from tests.kept import share

ID = re.compile(r"card\W*7\d\d")
CHOICES = {
    "suggestions": {"cart": "tea", "for_customer": "card-701", "only_new": True},
    "customer_list": {"bought": "tea", "never": "jam"},
}


@pytest.fixture
def till(tmp_path):
    """Forty customers buy tea every week, and every other one jam."""
    lines = ["receipt,date,customer,item,amount"]
    for who in range(40):
        for week in range(4):
            items = ["tea", "scone" if who % 2 else "jam"]
            lines += [f"R{who}-{week},2024-05-{1 + 7 * week:02},card-{700 + who},{item},2" for item in items]
    (path := tmp_path / "till.csv").write_text("\n".join(lines))
    return path


def test_pins_settings_addresses_and_the_report_name_nobody(till):
    study = Study(till).changed(**CHOICES)
    assert len(ID.findall(study.table("customer_list").write_csv())) == 20
    assert "new_to_customer" in study.table("suggestions")
    for name in "suggestions", "customer_list", "repeats", "first_orders", "scorecard":
        study = study.pinned(study.pin(name))
    settings, page = study.settings, compose(study).to_html()
    assert "40 customers bought tea. Of those, 20 (50%) have never bought jam." in page
    assert not ID.search(page + settings.to_json() + settings.to_address() + repr(settings))
    assert settings.pins[0].view.suggestions == Settings(suggestions={"cart": "tea"}).suggestions


def test_the_command_line_prints_counts_and_writes_ids_only_when_asked_for_a_file(till, tmp_path, capsys):
    def run(command, flags):
        with pytest.raises(SystemExit, match="0"):
            main([command, str(till), *flags.split(), "--save-settings", str(saved := tmp_path / "s.json")])
        return "".join(capsys.readouterr()) + saved.read_text()

    shown = run("lists", "--bought tea --never jam")
    shown += run("lists", f"--bought tea --never jam -o {tmp_path / 'list.csv'}")
    shown += run("recommend", "--cart jam --for-customer card-701")
    assert "have never bought jam" in shown and "4 of their 4 baskets" in shown and not ID.search(shown)
    assert len(ID.findall((tmp_path / "list.csv").read_text())) == 20


def test_only_a_studys_owner_can_download_a_list_or_look_up_a_customer(browser, till, home):
    with dashboard(env={"BASKETLENS_HOME": str(home)}) as server:
        owner, guest, sent = Tab(browser, server.url), Tab(browser, server.url), []
        owner.open("items").upload(till).go("Customers").click("Lists", "tab").click("Pin")
        assert not ID.search(owner.page.content())
        assert len(ID.findall(owner.download("CSV", menu=True).decode())) == 40
        assert "4 of their 4 baskets" in owner.go("Recommend").type("Customer", "card-701").text
        assert not ID.search(owner.page.url)

        guest.page.on("websocket", lambda socket: socket.on("framereceived", lambda one: sent.append(one)))
        guest.open(link := share(owner)).go("Customers")
        assert "40 customers bought tea" in guest.text and "Only the study's owner" in guest.text
        assert not guest.page.get_by_test_id("stPopoverButton").filter(has_text="Download").count()
        assert not guest.go("Recommend").page.get_by_label("Customer", exact=True).count()
        assert "40 customers bought tea" in guest.go("Report").text
        assert "40 customers bought tea" in str(sent) and not ID.search(str(sent))
        assert not ID.search(Library.at(home).studies.behind(link.partition("share=")[2]).settings)

        with owner.open("items").rerun() as page:
            page.get_by_test_id("stSidebar").get_by_text("Slice", exact=True).click()
        owner.choose("Other columns", "customer=card-701")
        assert "card-701" in owner.text and not ID.search(owner.page.url)
        assert "only its owner can open it" in guest.open(link).text and not ID.search(str(sent))


def test_a_customer_is_noticed_in_any_slice_pin_or_grouping():
    one, other = Slice(attributes="customer=card-701"), Slice(attributes="payment=card")
    for slice, by, expected in (one, "customer", True), (other, "store", False):
        ways = [
            {"slice": slice},
            {"two_slices": {"second": slice}},
            {"pins": [Pin("items", slice=slice)]},
            {"across": {"by": by}},
        ]
        assert [names_customers(Settings(**way)) for way in ways] == [expected] * 4
