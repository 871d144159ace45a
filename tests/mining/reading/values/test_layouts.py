import csv
import io
import json
import random

import pytest

from mining import InputError

A, B, C = "apples", "bread", "cheese"
THREE = [{A, B}, {B}, {A, B, C}]
NAMES = [
    "whole milk",
    "007",
    "7",
    "NA",
    "Kellogg's",
    '7" plate',
    "salt, coarse",
    "Crème",
    "=1+1",
    "牛奶",
    "tea; green",
    "^a$",
    "Total",
    "dates",
    "eggs",
]


@pytest.mark.parametrize(
    "text",
    [
        "apples,bread\nbread\napples,bread,cheese\n",
        "apples,,bread,\nbread,,,\n\n,,,\napples,bread,cheese,",
        "apples; bread\nbread\napples; bread; cheese\n",
        "Item 1,Item 2,Item 3\napples,bread,\nbread,,\napples,bread,cheese\n",
        "Item(s),Item 1,Item 2,Item 3\n2,apples,bread,\n1,bread,,\n3,apples,bread,cheese\n",
        "apples,bread,NaN\nbread,NaN,NaN\napples,bread,cheese\n",
        'ID,Transaction\n1,"apples,bread"\n2,bread\n3,"apples,bread,cheese"\n',
        "0,1,2\napples,bread,\nbread,,\napples,bread,cheese\n",
        ",0,1,2\n0,apples,bread,\n1,bread,,\n2,apples,bread,cheese\n",
        "items\napples,bread\nbread\napples,bread,cheese\n",
        "id,items\n1,apples,bread\n2,bread\n3,apples,bread,cheese\n",
        "T1,apples,bread\nT2,bread\nT3,apples,bread,cheese\n",
        "1,2024-01-05,apples,bread\n2,2024-01-05,bread\n3,2024-01-06,apples,bread,cheese\n",
        "Basket report\n\napples,bread\nbread\napples,bread,cheese\n",
        '"apples,bread"\n"bread"\n"apples,bread,cheese"\n',
        'order,products\n1,"apples, bread"\n2,bread\n3,"apples, bread, cheese"\n',
        "1,apples|bread\n2,bread\n3,apples|bread|cheese\n",
        "order,products\n1,apples;bread\n2,bread\n3,apples;bread;cheese\n",
        'order,products\n1,"2x apples, 1x bread"\n2,1x bread\n3,"1x apples, 1x bread, 3x cheese"\n',
        "['apples', 'bread']\n['bread']\n['apples', 'bread', 'cheese']\n",
        "items\n{apples,bread}\n{bread}\n{apples,bread,cheese}\n",
        "id;stuff\n1;['apples' 'bread']\n2;['bread']\n3;['apples' 'bread' 'cheese']\n",
        "apples,bread,cheese\n1,1,0\n0,1,0\n1,1,1\n",
        "apples,bread,cheese\nTrue,True,False\nFalse,True,False\nTRUE,true,True\n",
        "apples,bread,cheese\nyes,yes,no\nno,yes,no\nyes,yes,yes\n",
        "apples,bread,cheese\nx,x,\n,x,\nx,x,x\n",
        "apples,bread,cheese\n2,1,0\n0,3,0\n1,1,12\n",
        "id,apples,bread,cheese\n1,1,1,0\n2,0,1,0\n3,1,1,1\n",
        ",apples,bread,cheese\n0,1.0,1.0,0.0\n1,0.0,1.0,0.0\n2,1.0,1.0,1.0\n",
        "who,apples,bread,cheese\nann,1,1,0\nbo,0,1,0\ncy,1,1,1\n",
        "1,apples\n1,bread\n2,bread\n3,apples\n3,bread\n3,cheese\n",
        "order,item\n1,apples\n2,bread\n3,cheese\n3,apples\n1,bread\n3,bread\n",
        "order item\n1 apples\n1 bread\n2 bread\n3 apples\n3 bread\n3 cheese\n",
        "kosár,termék\n1,apples\n1,bread\n2,bread\n3,apples\n3,bread\n3,cheese\n",
        '"order,item"\n"1,apples"\n"1,bread"\n"2,bread"\n"3,apples"\n"3,bread"\n"3,cheese"\n',
        "order,item\n1,1,apples\n2,1,bread\n3,2,bread\n4,3,apples\n5,3,bread\n6,3,cheese\n",
    ],
)
def test_each_way_to_lay_out_three_baskets_gives_them(baskets_in, text):
    assert baskets_in(text) == THREE


@pytest.mark.parametrize(
    "text",
    [
        "apples,1,3\nbread,1,2,3\ncheese,3\n",
        "apples: 1 3\nbread: 1 2 3\ncheese: 3\n",
        'item,tids\napples,"1,3"\nbread,"1,2,3"\ncheese,3\n',
    ],
)
def test_the_vertical_layout_is_read_on_request(baskets_in, text):
    assert sorted(baskets_in(text, layout="vertical"), key=len) == sorted(THREE, key=len)


@pytest.mark.parametrize(
    "runs",
    [
        {"A,B": 7, "C": 18},
        {"A,B": 7, "C": 9990, "A,B,D": 3},
        {"whole milk": 2000, "A;B": 3},
        {"A,B": 9, "C,D": 9},
    ],
)
def test_baskets_sorted_by_size_are_still_baskets(baskets_in, runs):
    lines = [line for line, count in runs.items() for _ in range(count)]
    assert baskets_in("\n".join(lines)) == [set(line.replace(";", ",").split(",")) for line in lines]


def test_a_single_line_is_a_basket_without_its_blanks(baskets_in):
    assert baskets_in("bread,,milk,") == [{"bread", "milk"}]


def test_names_are_text_spelled_as_given(baskets_in):
    names = {"007", "7", "NA", "Kellogg's", '7" plate', "salt, coarse"}
    assert baskets_in('007,7,NA,Kellogg\'s,7" plate,"salt, coarse"\n') == [names]
    assert baskets_in('order,item\n1,007\n1,7\n1,NA\n1,Kellogg\'s\n1,7" plate\n1,"salt, coarse"\n') == [names]


def test_fimi_lines_are_baskets_even_when_all_are_equally_long(baskets_in):
    assert baskets_in("1 2 3 \n1 2 4 \n1 3 4 \n", "x.dat") == [
        {"1", "2", "3"},
        {"1", "2", "4"},
        {"1", "3", "4"},
    ]


def test_an_id_and_an_epoch_time_may_lead_the_items(reading, sets):
    baskets = reading("K3F9,1446864190,P1,P2,P3\nQ8Z2,1446950590,P2\n").baskets
    assert sets(baskets) == [{"P1", "P2", "P3"}, {"P2"}]
    assert baskets.info["basket"].to_list() == ["K3F9", "Q8Z2"]
    assert str(baskets.info["time"][0]) == "2015-11-07 02:43:10"


@pytest.mark.parametrize(
    "text", ["A,B\n1,0\n0,0\n1,1\n", "A,B\nx,\n,\n\nx,x\n", "items\n['A']\n[]\n['A', 'B']\n"]
)
def test_an_all_zero_row_or_an_empty_list_is_a_basket(baskets_in, text):
    assert baskets_in(text) == [{"A"}, set(), {"A", "B"}]


def test_one_row_of_a_one_hot_table_is_enough(baskets_in):
    assert baskets_in("A,B\n1,0\n") == [{"A"}]


def test_one_hot_items_may_be_called_like_roles(baskets_in):
    assert baskets_in("date,store,card,ticket\n1,0,1,0\n0,1,1,1\n0,0,0,1\n") == [
        {"date", "card"},
        {"store", "card", "ticket"},
        {"ticket"},
    ]


def test_attributes_become_items_with_numbers_in_ranges(reading):
    rows = "".join(f"{n},{20 + n},{'fm'[n % 2]},{n % 3}\n" for n in range(30))
    baskets = reading("id,age,sex,children\n" + rows).baskets
    assert dict(zip(baskets.items, baskets.counts, strict=True)) == {
        **dict.fromkeys(["age=[20, 30)", "age=[30, 40)", "age=[40, 49]"], 10),
        **dict.fromkeys(["children=0", "children=1", "children=2"], 10),
        **dict.fromkeys(["sex=f", "sex=m"], 15),
    }


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("whole milk\nrye bread eggs\nmilk\n", "separator"),
        (
            "".join(f"{who},{what}\n" for who in ("ann", "bo", "cy") for what in ("tea", "jam", "ham")),
            "layout",
        ),
        ("order_id,invoice_id,item\n1,5,a\n1,6,b\n2,5,a\n2,6,c\n", "basket"),
        ("colour,item\nred,tea\nblue,jam\nred,jam\n", "basket"),
    ],
)
def test_two_plausible_readings_make_a_question_that_each_choice_answers(reading, text, option):
    with pytest.raises(InputError) as question:
        reading(text)
    assert question.value.option == option
    for choice in question.value.choices:
        assert len(reading(text, **{option: choice}).baskets)


def test_a_list_of_passengers_is_no_till_file(reading):
    names = [f"Person {chr(65 + n % 26)}{chr(97 + n // 26)}" for n in range(40)]
    rows = "".join(f"{n},{name},{n // 2},{'fm'[n % 2]}\n" for n, name in enumerate(names))
    found = reading("PassengerId,Name,Ticket,Sex\n" + rows)
    assert (found.layout, len(found.baskets)) == ("attributes", 40)


def _delimited(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def _arff(baskets):
    quoted = [repr(name) for name in NAMES]
    rows = (
        "{" + ", ".join(f"{at} 1" for at, name in enumerate(NAMES) if name in basket) + "}"
        for basket in baskets
    )
    return "\n".join(["@relation r", *(f"@attribute {name} {{0,1}}" for name in quoted), "@data", *rows])


def _spmf(baskets):
    rows = (" ".join(str(NAMES.index(name)) for name in basket) for basket in baskets)
    return "\n".join([*(f"@ITEM={at}={name}" for at, name in enumerate(NAMES)), *rows])


WRITERS = {
    "lines": lambda bs: [["Order No", "Product"], *([at, name] for at, b in enumerate(bs) for name in b)],
    "lines without header": lambda bs: [[at, name] for at, b in enumerate(bs) for name in b],
    "ragged": lambda bs: bs,
    "padded": lambda bs: [b + [""] * (6 - len(b)) for b in bs],
    "padded under a header": lambda bs: [list(range(6)), *(b + [""] * (6 - len(b)) for b in bs)],
    "led": lambda bs: [[f"R{at}", 1_700_000_000 + at, *b] for at, b in enumerate(bs)],
    "literal": lambda bs: [["id", "things"], *([at, repr(b)] for at, b in enumerate(bs))],
    "json cell": lambda bs: [["id", "things"], *([at, json.dumps(b)] for at, b in enumerate(bs))],
    "piped cell": lambda bs: [["id", "items"], *([at, "|".join(b)] for at, b in enumerate(bs))],
    "one-hot": lambda bs: [NAMES, *([int(name in b) for name in NAMES] for b in bs)],
    "ticks": lambda bs: [
        ["id", *NAMES],
        *([at, *("x" * (n in b) for n in NAMES)] for at, b in enumerate(bs)),
    ],
    "json": json.dumps,
    "arff": _arff,
    "spmf": _spmf,
}


@pytest.mark.parametrize("layout", WRITERS)
@pytest.mark.parametrize("seed", range(8))
def test_random_baskets_come_back_from_every_layout(baskets_in, layout, seed):
    rng = random.Random(seed)
    baskets = [rng.sample(NAMES, rng.randint(1, 6)) for _ in range(rng.randint(10, 60))]
    written = WRITERS[layout](baskets)
    text = written if isinstance(written, str) else _delimited(written, ",;\t"[seed % 3])
    assert baskets_in(text.encode(["utf-8", "utf-16", "utf-8-sig"][seed // 3])) == list(map(set, baskets))
