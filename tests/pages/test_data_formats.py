from tests.page_parts import control, on_tab
from tests.pages.test_data import TILL, press, said


def test_another_encoding_is_picked_by_its_preview(open_page):
    page = open_page("data", {"till.csv": "order,item\n1,ŻUR\n1,BUŁKA\n".encode("cp852")})
    assert "is not UTF" in page.info[0].value
    assert any("BUŁKA" in text.value and "ŻUR" in text.value for text in page.text)
    page = press(page, "Central European, DOS (cp852)")
    assert not page.info
    assert list(page.dataframe[1].value["items"]) == ["BUŁKA, ŻUR"]


def test_the_box_of_items_to_leave_out_offers_their_names(open_page):
    page = on_tab(open_page("data", {"till.csv": TILL}), "data", "Columns and format")
    box = control(page.multiselect, "reading leave_out")
    assert box.options == ["tea", "POSTAGE", "jam"]
    box.set_value(["jam"])
    assert "and 2 items" in said(on_tab(page, "data", "Columns and format"))
