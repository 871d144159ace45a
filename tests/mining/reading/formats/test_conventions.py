"""Ways of writing that tools and people have, and that read wrongly if taken at face value."""

import io
import uuid
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from mining import InputError, read_baskets

BASKETS = [{"ale", "ham"}, {"ham", "rye", "ale"}, {"rye"}, {"ale", "rye"}]
ITEMS = ["ale", "ham", "rye"]


def ticked(mark, separator=","):
    return "".join(separator.join(mark * (item in basket) for item in ITEMS) + "\n" for basket in BASKETS)


@pytest.mark.parametrize("mark", ["Υ", "*", "●", "bought", "да"])
def test_any_one_mark_against_blanks_is_a_tick(baskets_in, sets, mark):
    text = "ale,ham,rye\n" + ticked(mark)
    assert baskets_in(text) == sets(read_baskets(pd.read_csv(io.StringIO(text)))) == BASKETS
    ids = ["receipt", "R1", "R2", "R3", "R4"]
    assert baskets_in("".join(f"{a},{b}\n" for a, b in zip(ids, text.splitlines(), strict=True))) == BASKETS


@pytest.mark.parametrize("head", ["d\td\td\n\t\t\n", "discrete\tcontinuous\t0 1\n\t\tclass\n", "c\tc\tc\n\n"])
def test_oranges_types_and_flags_are_no_baskets(baskets_in, head):
    assert baskets_in("ale\tham\trye\n" + head + ticked("1", "\t")) == BASKETS


@pytest.mark.parametrize("filler", ["0", "-", "?"])
@pytest.mark.parametrize("header", ["", "item1,item2,item3\n"])
def test_a_filler_after_the_names_is_padding(baskets_in, header, filler):
    rows = ([*sorted(basket), filler, filler][:3] for basket in BASKETS)
    assert baskets_in(header + "".join(",".join(row) + "\n" for row in rows)) == BASKETS


def test_zeros_at_the_end_of_a_table_stay(reading):
    assert reading("order,item,price,qty\n1,ale,2,1\n1,ham,0,0\n2,ale,2,0\n2,rye,3,1\n").ledger.net == 5


def test_power_bi_names_lose_their_table(reading):
    text = "Sales[Order ID],Product[Name],Customer[Name],'Sales'[Quantity]\n1,ale,Ann,2\n1,ham,Ann,1\n"
    roles = {
        "basket": ["Sales Order ID"],
        "item": "Product Name",
        "quantity": "Sales Quantity",
        "customer": "Customer Name",
    }
    assert reading(text).columns == roles
    assert reading("Till[Order],Till[Item]\n1,ale\n1,ham\n").columns == {"basket": ["Order"], "item": "Item"}
    assert reading(text, item="Product[Name]").baskets.items == ["ale", "ham"]


@pytest.mark.parametrize("name", ['"12 inch', '"Big" pie', '"', '7" pie'])
def test_a_quotation_mark_between_tabs_is_part_of_the_name(reading, sets, name):
    found = reading(f'order\titem\n1\t{name}\n1\tpipe 3"\n2\t"ale"\n2\t{name}\n3\t\n')
    assert sets(found.baskets) == [{name, 'pipe 3"'}, {"ale", name}]
    assert found.ledger.left_out[0].examples[0].place == "line 6"


def test_a_quoted_cell_between_tabs_may_span_lines(baskets_in):
    assert baskets_in('order\titem\tnote\n1\tale\t"at\nthe\ndoor"\n1\tham\t\n') == [{"ale", "ham"}]


def test_an_arff_weight_counts_baskets_and_an_empty_row_is_one(baskets_in):
    head = "@relation r\n@attribute ale {f,t}\n@attribute ham {f,t}\n@data\n"
    assert baskets_in(head + "{1 t},{2}\n{ }\n{0 t}\n") == [{"ham"}, {"ham"}, set(), {"ale"}]
    assert baskets_in(head + "t,f,{2}\nt,t\n") == [{"ale"}, {"ale"}, {"ale", "ham"}]
    for weight, cause in ("0.5", "Line 5"), ("9" * 15, "limit"):
        with pytest.raises(InputError, match=cause):
            baskets_in(f"{head}t,f,{{{weight}}}\n")


@pytest.mark.parametrize(
    "text", ["%from a till\n5 7:-2:-4 2\n7:1.5:1.5\n", "#shop\n5 7\n7\n", "5 7:3:1 2\n#shop\n7:-1:-1"]
)
def test_spmf_comments_and_losses_are_no_items(baskets_in, text):
    assert baskets_in(text) == [{"5", "7"}, {"7"}]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Sam,\n\nthe till was down, so Friday is missing.\nCall me if it matters.\n\nBest\nJo\n",
        "This folder holds both exports. Each file\nis one month, and the prices\ninclude tax.\n",
        "Anbei die Zahlen für den Mai. Der Rest folgt, sobald die Kasse wieder läuft.\n",
    ],
)
def test_prose_is_not_loaded_unless_the_user_insists(reading, text):
    with pytest.raises(InputError, match="prose") as question:
        reading(text)
    assert len(reading(text, **{question.value.option: question.value.choices[0]}).baskets)


def test_sentences_in_a_table_are_no_prose(baskets_in):
    text = "1,ale,Please leave it at the door.\n1,ham,We are out until noon.\n"
    assert baskets_in("order,item,note\n" + text) == [{"ale", "ham"}]


def test_parquet_types_that_polars_lacks_are_read(reading, capfd):
    ids, noon = [uuid.UUID(int=2**127 + n) for n in (1, 1, 2)], datetime(2024, 5, 6, 12)
    table = pa.table(
        {
            "order": pa.array([id.bytes for id in ids], pa.uuid()),
            "item": ITEMS,
            "time": pa.array([noon] * 3, pa.timestamp("us", "+05:45")),
            "amount": pa.array([Decimal("1.50")] * 3, pa.decimal256(40, 2)),
        }
    )
    pyarrow.parquet.write_table(table, out := io.BytesIO())
    found = reading(out.getvalue())
    assert found.baskets.info.rows() == [(str(id), datetime(2024, 5, 6, 17, 45)) for id in ids[1:]]
    assert (found.ledger.net, capfd.readouterr().err) == (4.5, "")
    assert reading(out.getvalue(), time_zone="UTC").baskets.info["time"][0] == noon


def test_a_pandas_frame_may_have_times_at_any_offset():
    time = datetime(2024, 5, 6, 12, tzinfo=timezone(timedelta(hours=5.5)))
    frame = pd.DataFrame({"order": [1], "item": "ale", "time": [time]})
    assert read_baskets(frame).info["time"][0] == datetime(2024, 5, 6, 12)
    assert read_baskets(frame, time_zone="Europe/London").info["time"][0] == datetime(2024, 5, 6, 7, 30)


@pytest.mark.parametrize(("name", "first"), [("age", 21), ("order_hour_of_day", 0)])
def test_a_number_about_the_basket_is_no_item_among_ticks(baskets_in, name, first):
    lines = (f"R{at},{first + at},{line}\n" for at, line in enumerate(ticked("2").splitlines() * 2))
    assert baskets_in(f"receipt,{name},ale,ham,rye\n" + "".join(lines)) == BASKETS * 2


def test_receipt_numbers_may_have_thousands_separators(baskets_in):
    assert baskets_in("receipt;item\n1.001;ale\n1.001;ham\n1.002;rye\n") == [{"ale", "ham"}, {"rye"}]


def test_a_category_may_be_spelled_in_several_ways(reading):
    baskets = reading("receipt,item,category\n1,ale,Drinks\n1,ham,Meat\n2,ale,DRINKS\n").baskets
    assert baskets.roll_up("category").items == ["Drinks", "Meat"]


def test_a_header_that_no_separator_parts_is_not_unwrapped_for_ever(reading):
    assert len(reading("[order,item,qty,price]\n[a,b]\n[a,c]\n", header=True).baskets) == 2
