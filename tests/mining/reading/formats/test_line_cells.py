import pytest


def test_lines_in_numbered_cells_become_rows(reading, sets):
    found = reading(
        "Order,Date,Line item 1,Line item 2,Line item 3\n"
        "7,2024-03-01,name:Tea | green|sku:T|quantity:2|total:5.00,"
        "name:Jam: fig|sku:J|quantity:1|total:3.00,\n"
        "8,2024-03-02,,,\n9,2024-03-02,name:Jam: fig|sku:J|quantity:3|total:9.00,,\n"
    )
    assert sets(found.baskets) == [{"Tea | green", "Jam: fig"}, {"Jam: fig"}]
    assert (found.ledger.net, found.baskets.lines["quantity"].sum()) == (17, 6)
    assert [part.examples[0].place for part in found.ledger.left_out] == ["line 3"]


@pytest.mark.parametrize("between", [";", "\n"])
def test_several_lines_in_one_cell_and_no_order_number(baskets_in, between):
    tea, jam = (f"name:{name}|quantity:1|total:2" for name in ("tea", "jam"))
    text = f'date,line_items\n2024-03-01,"{tea}{between}{jam}"\n2024-03-01,{tea}\n'
    assert baskets_in(text) == [{"tea", "jam"}, {"tea"}]


def test_an_items_options_are_no_lines(baskets_in):
    assert baskets_in("order,item,options\n1,tea,size:L|milk:oat\n1,jam,size:S|kind:fig\n") == [
        {"tea", "jam"}
    ]
