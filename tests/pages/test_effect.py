from datetime import date

from mining import Slice
from tests.page_parts import control, settings_of

TAB = {"compare": "Did it work?"}
NASTY = "2*3*4 <b>pack</b>"


def words(page):
    assert not page.exception
    return " ".join(part.value for part in [*page.markdown, *page.caption, *page.info]).replace("\\", "")


def test_it_opens_on_a_promotion_of_the_table_and_offers_the_others(open_page):
    page = open_page("compare", tabs=TAB)
    assert "Sales of Ground coffee rose by" in words(page) and "The rest of the category" in words(page)
    listed = control(page.selectbox, "Promotion")
    listed.select(next(one for one in listed.options if "pizza" in one)).run()
    assert settings_of(page).effect.during == Slice(
        "2024-10-07", "2024-10-20", stores=["Northgate", "Riverside"]
    )
    assert "Sales of Frozen pizza rose by" in words(page) and "4 other stores" in words(page)


def test_a_period_is_set_by_hand(open_page):
    page = open_page("compare", tabs=TAB)
    control(page.multiselect, "effect items").set_value(["Batteries"]).run()
    control(page.date_input, "effect start").set_value(date(2024, 9, 9)).run()
    assert settings_of(page).effect.during == Slice("2024-09-09", "2024-09-22")
    assert "Sales of Batteries rose by" in words(page)
    control(page.multiselect, "effect items").set_value([]).run()
    assert "Choose the items" in words(page)


def test_a_few_days_of_receipts_are_too_little_and_none_are_told_so(open_page):
    lines = [f"{at},2024-03-0{1 + at % 5},{item}" for at in range(40) for item in (NASTY, f"tea {at % 3}")]
    page = open_page("compare", {"till.csv": "\n".join(["receipt,date,product", *lines]).encode()}, tabs=TAB)
    assert f"too little data to tell whether baskets with {NASTY} changed" in words(page)
    page = open_page("compare", {"plain.csv": b"tea,jam\ntea\njam,scone\n"}, tabs=TAB)
    assert "needs data with dates" in words(page)
