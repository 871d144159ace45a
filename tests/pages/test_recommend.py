from components.text import bold
from data.simulation import SAMPLE
from mining import Study
from tests.page_parts import control


def suggested(page):
    assert not page.exception
    return [
        button.key.removeprefix("add ")
        for button in page.button
        if button.label == "Add" and button.key.startswith("add ")
    ]


def test_an_empty_cart_gets_best_sellers_and_a_full_one_its_partners(open_page):
    page = open_page("recommend")
    assert suggested(page)[0] == Study(SAMPLE).frequencies["item"][0]
    control(page.multiselect, "suggestions cart").select("Cake mix").run()
    assert suggested(page)[0] == "Frosting"
    page.button(key="add Frosting").click().run()
    assert control(page.multiselect, "suggestions cart").value == ["Cake mix", "Frosting"]
    assert "Frosting" not in suggested(page)
    assert any("5,000 later ones" in caption.value.replace("\\", "") for caption in page.caption)


def test_a_tiny_file_with_odd_names_gets_suggestions(open_page):
    page = open_page(
        "recommend", {"till.csv": b"2*3*4 pack,tea\n2*3*4 pack,tea\n2*3*4 pack\njam,tea,milk\n2*3*4 pack\n"}
    )
    assert suggested(page)[0] == "2*3*4 pack"
    assert any(text.value.startswith(bold("2*3*4 pack")) for text in page.markdown)


def test_a_customer_gets_their_own_items_or_only_new_ones(open_page):
    lines = [f"{at},ann,{item}" for at in range(3) for item in ("gin", "ice")]
    lines += [f"{at},c{at},{item}" for at in range(3, 12) for item in ("tea", "jam")]
    page = open_page("recommend", {"till.csv": "\n".join(["receipt,customer,item", *lines]).encode()})
    assert suggested(page) == ["jam", "tea", "gin", "ice"]
    assert suggested(page.text_input(key="customer").set_value("ann").run()) == ["gin", "ice", "jam", "tea"]
    assert suggested(page.toggle(key="only new").set_value(True).run()) == ["jam", "tea"]
    assert "No known customer" in page.text_input(key="customer").set_value("nobody").run().info[0].value
