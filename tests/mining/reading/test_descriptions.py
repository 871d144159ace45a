import pytest

from mining.reading.ledger import Reason

HEADER = "Order ID,Product Name,Quantity,Subtotal\n"
LINES = "51,tea,2,5\n51,jam,1,3\n", "52,tea,1,2\n"


@pytest.mark.parametrize(
    ("at", "row"),
    [
        (0, "Platform unique order ID.,,,"),
        (0, "Order,Product,Units,Sum"),
        (0, "Platform unique order ID.,Its name.,1 SKU sold in the order.,It equals SKU subtotal."),
        (1, "Platform unique order ID.,Its name.,SKU sold quantity in the order.,It equals SKU subtotal."),
    ],
)
def test_a_row_of_descriptions_is_no_basket(reading, sets, at, row):
    found = reading(HEADER + "".join([*LINES[:at], row + "\n", *LINES[at:]]), skip_rows=0)
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea"}]
    assert [part.reason for part in found.ledger.left_out] == [Reason.DESCRIPTIONS]


def test_a_sale_with_a_word_for_an_id_stays(reading):
    assert len(reading(HEADER + "Opening day,ham,1,4\n" + "".join(LINES)).baskets) == 3
