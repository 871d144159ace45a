"""Files of a few lines, as people type them to try a tool. " / " stands for a line break."""

import pandas as pd
import polars as pl
import pytest

from mining import InputError, read_baskets


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def spelled(baskets):
    return " ".join("+".join(sorted(basket)) for basket in baskets)


@pytest.mark.parametrize(
    "text",
    [
        "A,B" + " / C,D" * 30,
        "a,b,c / " * 20 + "d,e,f / " * 19 + "d,e,f",
        "a,b,c" + " / d,e,f" * 20,
        "1,2,3 / 1,2,3 / 1,2,3 / 1,2 / 2,3",
        "1,2 / 1,3 / 2,3",
        "2,3 / 1",
        "B,C,E,Y / X,Y",
        "B,D,E,F / B,F / F / F,X / Y",
        "item0,item4 / item1,item2 / item5,item7",
        "I1,I3 / I1,I4 / I1,I6 / I4,I3 / I4,I5 / I5,I2 / I5,I4 / I5,I6",
        "milk,tea / jam,ham / 1,2 / 3",
        "x,y / x,y / x",
        "date,milk / milk,fig / fig,tea",
        "gift baskets / tea,jam / gift baskets,tea",
        "whole milk / tea,jam / tea",
    ],
)
def test_plain_lists_of_items_are_baskets(baskets_in, text):
    assert baskets_in(lines(text)) == [set(line.split(",")) for line in text.split(" / ")]


@pytest.mark.parametrize("header", ["", "id,item / ", "order_id,product / "])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,007 / 1,7 / 1,NA / 1,Kellogg's / 1,tea", "007+7+Kellogg's+NA+tea"),
        ('1,007 / 2,7 / 3,NA / 4,tea / 5,7" plate / 6,"salt, coarse"', '007 7 NA tea 7" plate salt, coarse'),
        ("1,Milk / 1, milk  / 1,MILK", "Milk"),
        ("1,A / ,B / ,C / 2,A", "A A"),
        ("1,A / 2,B / 1,C", "A+C B"),
        ("1,['a', 'b'] / 2,['b']", "a+b b"),
        ("1,{a, b} / 2,{b}", "a+b b"),
    ],
)
def test_an_id_and_an_item_need_no_header(baskets_in, header, text, expected):
    assert spelled(baskets_in(lines(header + text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A,B / x,", "A"),
        ("5.36E+11,milk,tea,jam / 5.36E+11,tea / 5.37E+11,milk,jam", "jam+milk+tea tea jam+milk"),
        ("id,item,qty / 1,A,1 / 2,B,1", "A B"),
        ('id,note,item / 1,"a,[b,c] / d",milk / 1,x,tea', "milk+tea"),
        ("id,milk,tea / Units,-,- / T1,1,0 / T2,1,1", "milk milk+tea"),
        ("date,id,milk,tea / ,,0/1,0/1 / 2024-01-25,T1,1,0 / 2024-01-25,T2,1,1", "milk milk+tea"),
        ("5,A,1 / 5,A,-1 / 5,B,1 / 6,A,-1", "B"),
        ("TID,Items / 100,A C D / 200,B E", "A+C+D B+E"),
        ("T1: a, b / T2: b, c", "a+b b+c"),
        ("kuitti,tuote / 1,milk / 1,tea", "milk+tea"),
        ("id,milk,tea / ,pcs,pcs / 1,1,0 / 2,1,1", "milk milk+tea"),
        ("id,milk,tea / unit,, / 1,1,0 / 2,1,1", "milk milk+tea"),
        ("milk,tea / l,kg / 2,0 / 1,3", "milk milk+tea"),
        ("who,milk,tea / ann,, / bo,x, / cy,x,x", " milk milk+tea"),
    ],
)
def test_small_tables_read_as_they_are_meant(baskets_in, text, expected):
    assert spelled(baskets_in(lines(text))) == expected


@pytest.mark.parametrize(
    "title", ["Groceries January 2024", "Market basket data", "Baskets", "Transactions,,", "My shop / "]
)
def test_a_title_is_no_basket(baskets_in, title):
    assert (
        spelled(baskets_in(lines(f"{title} / milk,tea, / milk,jam,egg / tea,,")))
        == "milk+tea egg+jam+milk tea"
    )


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("5.36E+11,milk / 5.36E+11,tea / 5.37E+11,milk", "basket"),
        ("5.36365E+11,milk,1 / 5.36365E+11,tea,2 / 5.37E+11,milk,1", "basket"),
        (" / ".join(f"{n // 20 + 1},{n % 20 // 2 + 1},{'ABC'[n % 3]}" for n in range(40)), "basket"),
        ("1,7,A / 2,7,B", "basket"),
        ("1,10 / 1,20 / 2,10 / 2,30 / 3,20", "layout"),
        ("tid,items / 1,milk bread / 2,milk eggs bread / 3,eggs", "item_separator"),
    ],
)
def test_a_doubtful_file_names_the_option_that_settles_it(reading, text, option):
    with pytest.raises(InputError) as question:
        reading(lines(text))
    assert question.value.option == option
    for choice in question.value.choices:
        assert len(reading(lines(text), **{option: choice}).baskets)


def test_an_unknown_item_column_is_blamed_before_any_ragged_line(reading):
    with pytest.raises(InputError, match="no column called 'nope'"):
        reading("a,b\n" * 1500 + "a,b,c\n", item="nope")


@pytest.mark.parametrize(
    ("text", "expected", "gross", "returned"),
    [
        ("id,item,qty,price,type / 1,A,1,2,Sale / 1,B,1,3,Sale / 2,A,1,2,Return", "A+B", 5, 2),
        ("id,item,qty,price,type / 1,A,1,2,Sale / 1,B,1,3,Sale / 2,A,-1,2,Return", "A+B", 5, 2),
        ("id,item,amount,action / 1,A,2,sale / 1,B,3,sale / 1,A,2,REFUND", "B", 5, 2),
        ("id,item,qty,price,status / 1,A,1,2, / 1,A,1,2,VOID / 1,B,1,3, / 1,C,1,4,VOID", "B", 5, 2),
        ("id,item,qty,price,status / 1,A,1,2,paid / 1,B,1,3, / 2,A,1,2,cancelled / 2,C,1,4,", "A+B", 5, 0),
        ("id,item,qty,price,is_return / 1,A,2,2,0 / 1,A,1,2,1 / 2,B,1,3,1", "A", 4, 5),
        ("id,item,qty,price,ticket type / 1,A,1,2,Single / 1,B,1,3,Return", "A+B", 5, 0),
        ("id,item,type / 1,A,Sale / 1,B,Sale / 1,A,Return / 2,B,Return", "B", None, None),
    ],
)
def test_lines_marked_as_returns_or_voids_were_not_bought(reading, sets, text, expected, gross, returned):
    found = reading(lines(text))
    assert (spelled(sets(found.baskets)), found.ledger.gross, found.ledger.returned) == (
        expected,
        gross,
        returned,
    )
    assert found.ledger.read == text.count(" / ") == sum(count for _, count in found.ledger.rows()[1:])
    assert found.baskets.has("quantity") == ("qty" in text)


def test_marks_can_be_turned_off(baskets_in):
    assert spelled(baskets_in(lines("id,item,type / 1,A,Sale / 2,B,Return"), status="")) == "A B"


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "żółty ser"), ("big5", "麵包")])
def test_an_encoding_that_is_not_detected_can_be_named(baskets_in, encoding, name):
    assert baskets_in(f"id,item\n1,{name}\n".encode(encoding), encoding=encoding) == [{name}]


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (pd.DataFrame([[1, "a"], [1, "b"], [2, "a"]]), "a+b a"),
        (pd.DataFrame({"order": [1, 1, 2], "product": list("aba")}).astype("category"), "a+b a"),
        (pl.DataFrame({"id": [1, 2], "stuff": [[1, 2], [2]]}), "1+2 2"),
        (pl.DataFrame({"item": [True, False], "order": [True, True]}), "item+order order"),
    ],
)
def test_frames_of_any_plain_type_are_read(sets, frame, expected):
    assert spelled(sets(read_baskets(frame))) == expected
