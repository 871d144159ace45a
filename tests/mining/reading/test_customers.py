import polars as pl
import pytest

from mining import InputError, read_baskets
from mining.reading import read

IDS = range(101, 161)
SALES = pl.DataFrame({"receipt": range(120), "customer": [*IDS, *IDS], "item": ["tea", "jam"] * 60})
KINDS = ["Young Family", "Retired Couple", "Single"]


def table(**more):
    return pl.DataFrame({"no": IDS, "household": [KINDS[id % 3] for id in IDS], **more})


def added(customers, sales=SALES):
    return read_baskets(sales, customers=customers).info.drop("basket", "customer")


def test_each_basket_gets_its_customers_row_whatever_the_order():
    assert added(table().reverse())["household"].to_list() == [KINDS[id % 3] for id in SALES["customer"]]


def test_a_row_number_is_not_taken_for_the_key():
    sales = SALES.with_columns(pl.col("customer") - 100)
    people = pl.DataFrame(
        {"row": range(1, 61), "member_id": range(70, 10, -1), "tier": ["a"] * 30 + ["b"] * 30}
    )
    expected = [None if id <= 10 else "a" if id > 40 else "b" for id in sales["customer"]]
    assert added(people, sales)["tier"].to_list() == expected


def test_zeros_that_a_spreadsheet_dropped_still_match():
    sales = SALES.with_columns(pl.col("customer").cast(pl.String).str.zfill(6))
    assert added(table(), sales).equals(added(table()))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("first_name", lambda id: ["Ann", "Bob"][id % 2]),
        ("x", lambda id: f"Ann {'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[id % 25]}son"),
        ("x", lambda id: f"p{id % 3}@shop.example"),
        ("x", lambda id: f"555 010 {id % 4}000"),
        ("x", lambda id: f"{id % 20} {['High', 'Mill', 'Oak', 'Elm', 'Ash'][id % 5]} Street"),
        ("postcode", lambda id: f"{10000 + id}"),
        ("loyalty_card", lambda id: f"{5000 + id}"),
        ("joined", lambda id: f"2020-01-{id % 9 + 13}"),
    ],
)
def test_what_could_name_somebody_is_no_attribute(heading, cell):
    reading = read(SALES, customers=table(**{heading: list(map(cell, IDS))}))
    assert reading.baskets.info.columns == ["basket", "customer", "household"]
    assert any(note.endswith(f": {heading}.") for note in reading.notes)


def test_a_number_is_cut_into_quarters_and_a_taken_name_is_kept_apart():
    found = added(table(age=range(20, 80), store=["A", "B"] * 30))
    assert found.columns == ["household", "age", "store (customer)"]
    assert dict(found["age"].value_counts().rows()) == dict.fromkeys(
        ["up to 34", "over 34, up to 49", "over 49, up to 64", "over 64"], 30
    )


def test_customers_that_it_lacks_or_repeats_are_told_without_their_ids():
    notes = " ".join(read(SALES, customers=pl.concat([table().head(45), table().head(1)])).notes)
    assert "lacks 15 of this data's 60 customers, who have 25% of its baskets (30)" in notes
    assert "more than once" in notes and not any(str(id) in notes for id in IDS)


@pytest.mark.parametrize(
    ("sales", "customers"),
    [(SALES.drop("customer"), table()), (SALES, table().drop("no")), (SALES, "none.csv")],
)
def test_a_table_that_does_not_fit_is_refused(sales, customers):
    with pytest.raises(InputError, match="customer table") as refusal:
        read(sales, customers=customers)
    assert refusal.value.option == "customers"
