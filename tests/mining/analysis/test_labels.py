import polars as pl

from mining.analysis.labels import labelled, labels

CATALOG = pl.DataFrame(
    [
        ("1098066", "Private", "Buns", "Bread"),
        ("7UP", None, "Soda", "Drinks"),
        ("85099B", None, None, "Bags"),
        ("999", None, "(uncategorised)", None),
        ("Green tea", "Acme", "Tea", "Drinks"),
        ("Mainstream", "Acme", "Pasta sauce", "Grocery"),
    ],
    ["item", "Brand", "type", "department"],
    orient="row",
)


def test_a_name_gets_its_category_and_a_code_gets_words():
    assert [str(label) for label in labels(CATALOG, [*CATALOG["item"], "gone"]).values()] == [
        "Buns · Private #1098066 (Bread)",
        "7UP (Soda)",
        "Bags #85099B",
        "999",
        "Green tea",
        "Mainstream (Pasta sauce)",
        "gone",
    ]


def test_without_categories_a_label_is_the_name():
    assert [str(one) for one in labels(CATALOG.select("item"), ["1098066", "7UP"]).values()] == [
        "1098066",
        "7UP",
    ]


def test_only_columns_of_items_are_labelled():
    names = pl.Enum(CATALOG["item"])
    table = pl.DataFrame(
        {"^a$": ["7UP", None], "items": [["1098066", "7UP"], []], "store": ["7UP", "1098066"]},
        {"^a$": names, "items": pl.List(names), "store": pl.String},
    )
    assert labelled(table, CATALOG).rows() == [
        ("7UP (Soda)", ["Buns · Private #1098066 (Bread)", "7UP (Soda)"], "7UP"),
        (None, [], "1098066"),
    ]
    assert labelled(table, CATALOG, categories=False).row(0) == (
        "7UP",
        ["Buns · Private #1098066", "7UP"],
        "7UP",
    )
    assert labelled(table.clear(), CATALOG).shape == (0, 3)


def test_a_category_that_the_name_gives_in_other_punctuation_is_not_repeated():
    catalog = pl.DataFrame({"item": ["Petrol (Misc, Fuel)", "Steak"], "^a.*$": ["Misc (Fuel)", "Tea"]})
    assert list(map(str, labels(catalog, catalog["item"]).values())) == ["Petrol (Misc, Fuel)", "Steak (Tea)"]
