from tests.page_parts import control, on_tab

TILL = (
    b"receipt,date,item,qty,price\n1,03/04/2024,tea,2,1.5\n1,03/04/2024,POSTAGE,1,4\n"
    b"2,04/04/2024,Tea,1,1.5\n2,04/04/2024,jam,1,2\n3,05/04/2024,jam,-1,2\n,05/04/2024,jam,1,2\n"
)


def said(page):
    return " ".join(text.value for text in page.markdown).replace("\\", "")


def press(page, label):
    return next(button for button in page.button if button.label.replace("\\", "") == label).click().run()


def test_raw_rows_stand_beside_the_baskets_under_a_sentence(open_page):
    page = press(open_page("data", {"till.csv": TILL}), "day-first")
    raw, baskets = (table.value for table in page.dataframe)
    assert "Read 2 baskets and 3 items, with one item per line" in said(page)
    assert list(raw["item"]) == ["tea", "POSTAGE", "Tea", "jam", "jam", "jam"]
    assert list(baskets["items"]) == ["POSTAGE, tea", "jam, tea"]


def test_the_ledger_adds_up(open_page):
    page = on_tab(press(open_page("data", {"till.csv": TILL}), "day-first"), "data", "Ledger")
    lines = page.dataframe[0].value
    assert list(lines["lines"]) == [6, 1, 1, 4]
    assert list(lines["amount"]) == [10.5, 2, -2, 10.5]
    assert [metric.value.replace("\\", "") for metric in page.metric] == ["12.50", "2.00", "10.50", "10.50"]


def test_a_non_product_is_left_out_and_put_back_with_one_click(open_page):
    page = press(open_page("data", {"till.csv": TILL}), "Leave out")
    assert "and 2 items" in said(page)
    assert "and 3 items" in said(press(page, "POSTAGE"))


def test_the_order_of_dates_is_asked_for(open_page):
    page = press(open_page("data", {"till.csv": TILL}), "day-first")
    assert not page.warning
    assert str(page.dataframe[1].value["time"][0].date()) == "2024-04-03"


def test_a_role_can_be_changed(open_page):
    page = on_tab(open_page("data", {"till.csv": TILL}), "data", "Columns and format")
    control(page.selectbox, "reading quantity").set_value("")
    assert "Read 3 baskets" in said(on_tab(page, "data", "Columns and format"))


def test_a_file_that_cannot_be_read_yet_shows_its_rows_and_takes_options(open_page):
    page = open_page("data", {"odd.csv": b"colour,item\nred,tea\nblue,jam\nred,jam\n"})
    assert list(page.dataframe[-1].value["colour"]) == ["red", "blue", "red"]
    control(page.multiselect, "reading basket").set_value(["colour"]).run()
    assert "Read 2 baskets" in said(page)


def test_a_catalog_is_uploaded_in_the_browser(tab, tmp_path):
    (till := tmp_path / "till.csv").write_text("order,sku\n1,10\n1,11\n2,10\n")
    (products := tmp_path / "products.csv").write_text("sku,name,aisle\n10,2*3*4 bag,drinks\n11,bag,other\n")
    tab.open("data").upload(till).click("Catalog", role="tab")
    tab.page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(products)
    tab.page.get_by_text("This data uses products.csv").wait_for()
    assert "bag is probably not a product: 1 basket (50%)" in tab.settle().text


MARKED = b"receipt,item,amount,type\n1,tea,3,S\n1,jam,2,S\n2,tea,3,S\n3,jam,2,R\n"


def test_a_question_previews_each_answer_and_the_values_can_be_marked_later(open_page):
    page = open_page("data", {"till.csv": MARKED})
    assert [text.value.replace("\\", "") for text in page.caption if "net sales" in text.value] == [
        "2 baskets, 2 items, net sales 6.00",
        "2 baskets, 2 items, net sales 8.00",
        "3 baskets, 2 items, net sales 10.00",
    ]
    page = on_tab(press(page, "R: returns"), "data", "Columns and format")
    assert "Read 2 baskets" in said(page)
    control(page.segmented_control, "keep type=R").set_value("sale")
    assert "Read 3 baskets" in said(on_tab(page, "data", "Columns and format"))
