from tests.pages.test_data import press, said


def test_a_status_that_is_not_understood_is_settled_by_a_button(open_page):
    rows = "1,tea,paid\n1,jam,paid\n2,tea,paid\n3,tea,mislaid\n"
    page = open_page("data", {"till.csv": ("order,item,status\n" + rows).encode()})
    assert "All are sales" in [button.label for button in page.button]
    assert "Read 2 baskets" in said(press(page, "mislaid: leave out"))


def test_where_no_line_is_a_sale_each_button_says_what_it_keeps(open_page):
    rows = "view,1,tea\nview,1,jam\ncart,1,jam\nview,2,tea\n"
    page = open_page("data", {"log.csv": ("event_type,session_id,item_name\n" + rows).encode()})
    assert "Read 1 basket " in said(press(page, "cart: sale"))
