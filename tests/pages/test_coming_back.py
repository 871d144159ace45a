import pytest

from tests.page_parts import control, on_tab

TABS = ["Coming back", "Second order", "Lists"]


def words(page):
    assert not page.exception
    return " ".join(text.value for text in [*page.markdown, *page.info]).replace("\\", "")


def test_the_controls_change_what_is_counted(open_page):
    page = on_tab(open_page("customers"), "customers", "Coming back")
    control(page.number_input, "repeats within").set_value(45).run()
    control(page.multiselect, "repeats category").select("Pet").run()
    assert "within 45 days" in words(page) and "known customers, who make" in words(page)
    assert "Dog food (Pet)" in list(page.dataframe[0].value["item"]) and len(page.dataframe[0].value) < 9
    assert "From first order to second" in [one.value for one in on_tab(page, "customers", TABS[1]).subheader]
    control(on_tab(page, "customers", "Lists").multiselect, "customer_list bought").select("Dog food").run()
    everyone = page.dataframe[0].value["customers"].sum()
    control(page.toggle, "customer_list overdue").set_value(True).run()
    assert "overdue for it" in words(page) and 0 < page.dataframe[0].value["customers"].sum() < everyone / 2


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"tea,scone\ntea\ncoffee,scone,jam\n", "with customers"),
        (
            b"receipt,date,customer,item\n1,2024-05-20,ann,tea\n1,2024-05-20,ann,jam\n2,2024-05-21,bo,tea\n",
            "2 known",
        ),
    ],
)
def test_a_tiny_file_gets_a_sentence_on_every_tab(open_page, content, said):
    page = open_page("customers", {"till.csv": content})
    for tab in TABS:
        assert said in words(on_tab(page, "customers", tab))
