import pytest

from mining import InputError


@pytest.mark.parametrize(("sold", "listed"), [("0042", "42"), ("42", "0042")])
def test_codes_that_lost_their_leading_zeros_still_find_their_products(reading, sold, listed):
    found = reading(f"order,sku\n1,{sold}\n1,1234\n", catalog=f"sku,name\n{listed},tea\n1234,jam\n")
    assert found.baskets.items == ["jam", "tea"]
    [note] = found.notes
    assert "Leading zeros" in note and f"{sold} in this data is taken for {listed}" in note


def test_007_is_not_7_where_both_are_sold(reading):
    found = reading("order,sku\n1,007\n1,7\n", catalog="sku,name\n7,tea\n8,jam\n")
    assert found.baskets.items == ["007", "tea"]


def test_items_that_the_catalog_lacks_are_named_best_sellers_first(reading):
    sales = "order,sku,product\n1,A1,tea\n1,A2,jam\n1,A3,ham\n2,A3,ham\n2,A4,rye\n"
    found = reading(sales, catalog="sku,aisle\nA1,drinks\nA4,bread\n")
    assert found.notes == ["The catalog lacks 2 items of this data: ham and jam."]


@pytest.mark.parametrize(
    "catalog", [" ", "%PDF-1.7", "sku,name\n", "sku,name\n1,a\n2,b,c\n3,d\n", "sku,name\n9,tea\n"]
)
def test_a_bad_catalog_is_blamed_and_not_the_sales(reading, catalog):
    with pytest.raises(InputError, match="catalog") as refusal:
        reading("order,sku\n1,1\n1,2\n", catalog=catalog)
    assert refusal.value.option == "catalog"
