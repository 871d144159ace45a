from urllib.parse import urlencode

from tests.harness import Tab, dashboard
from tests.kept import holding, share
from tests.page_parts import control, on_tab, opened, settings_of

SALES = "receipt,customer,item\n" + "".join(f"{at},K{at % 40}x,{item}\n" for at in range(80) for item in "ab")
PEOPLE = "customer,club\n" + "".join(f"K{at}x,{['Gold', 'Bronze'][at % 2]}\n" for at in range(40))


def links(tab):
    return tab.page.get_by_test_id("stTopNavLink").filter(visible=True).all_inner_texts()


def test_the_sample_opens_on_a_segment_with_tastes_which_becomes_the_slice(open_page):
    page = open_page("customers")
    assert page.get("plotly_chart")
    control(page.selectbox, "Divide customers by").set_value("household").run()
    control(page.multiselect, "Look at").set_value(["Retired"]).run()
    next(button for button in page.button if button.label == "Use as slice").click().run()
    assert settings_of(page).slice.label == "household Retired" and page.get("plotly_chart")


def test_a_kind_of_trip_is_sliced_by_and_renamed(open_page):
    page = on_tab(open_page("customers"), "customers", "Kinds of trip")
    first = page.dataframe[0].value["trip"][0]
    control(page.selectbox, "Slice every page by a kind").set_value(first)
    opened(on_tab(page, "customers", "Kinds of trip"), "menu Rename").run()
    control(page.text_input, "trip name 0").set_value("Quick *one*")
    on_tab(page, "customers", "Kinds of trip")
    assert settings_of(page).slice.label == "trip Quick *one*"
    assert page.dataframe[0].value["trip"][0] == "Quick *one*"


def test_the_page_is_listed_only_for_data_that_can_fill_it_but_its_address_always_opens(tab, tmp_path):
    (tiny := tmp_path / "tiny.csv").write_text("a,b\nb,c\na,c\n")
    assert "Customers" in links(tab.open("data"))
    assert "Customers" not in links(tab.upload(tiny))
    assert "need at least 200 baskets" in tab.open("customers").text


def test_an_address_can_take_a_samples_table_away(tab):
    address = urlencode({"data": "supermarket", "customers": ""})
    assert "Add a customer table" in tab.open(f"customers?{address}").text and "customers=" in tab.page.url


def test_tables_are_kept_with_their_data_and_a_guest_sees_no_ids(browser, home, tmp_path):

    files = {
        "sales": SALES,
        "Customers": PEOPLE,
        "Promotions": "product,start,end\na,2024-05-06,2024-05-19\n",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    with dashboard(env={"BASKETLENS_HOME": str(home)}) as server:
        tab = Tab(browser, server.url).open("data").upload(tmp_path / "sales.csv")
        for name in ("Customers", "Promotions"):
            picker = tab.click(name, role="tab").page.get_by_test_id("stMain").locator("input[type=file]")
            picker.set_input_files(tmp_path / f"{name}.csv")
            tab.page.get_by_text(f"This data uses {name}.csv").wait_for()
        assert "gives club" in tab.open("data").text and holding(home, "2024-05-19")
        guest, sent = Tab(browser, server.url), []
        guest.page.on("websocket", lambda socket: socket.on("framereceived", sent.append))
        guest.open(share(tab)).go("Data").go("Items")
        with guest.rerun() as page:
            page.get_by_test_id("stSidebar").get_by_text("Slice").click()
        assert any(b"club=Gold" in frame for frame in sent) and not any(b"K17x" in frame for frame in sent)
