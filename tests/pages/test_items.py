from tests.page_parts import control, on_tab


def test_headlines_count_the_upload(open_page):
    page = open_page("items", {"till.csv": b"tea,scone\ntea\ncoffee,scone,jam\ntea,jam\n"})
    assert {metric.label: metric.value for metric in page.metric} == {
        "Baskets": "4",
        "Items": "4",
        "Items per basket": "2",
    }


def test_the_scorecard_is_filtered_by_category(open_page):
    page = on_tab(open_page("items"), "items", "Scorecard")
    everything = len(page.dataframe[0].value)
    control(page.multiselect, "scorecard category").select("Pet").run()
    assert "Dog food (Pet)" in list(page.dataframe[0].value["item"])
    assert len(page.dataframe[0].value) < everything / 10


def test_a_tiny_files_scorecard_says_that_it_rests_on_too_little(open_page):
    page = on_tab(
        open_page("items", {"till.csv": b"tea,scone\ntea\ncoffee,scone,jam\n"}), "items", "Scorecard"
    )
    assert set(page.dataframe[0].value["caution"]) == {"few baskets"}
    assert any("No item has enough baskets" in text.value for text in page.markdown)
