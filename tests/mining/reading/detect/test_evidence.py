"""Files from no known platform: what their structure settles, and what is asked."""

import random

import pytest

from mining import InputError

GOODS = {
    "tea": ("hot drinks", 2.5),
    "cocoa": ("hot drinks", 3.2),
    "jam": ("spreads", 3.75),
    "honey": ("spreads", 6.1),
}
TILL = "receipt,date,item,qty,amount\n"
LINES = "1,2024-03-01,tea,2,5\n1,2024-03-01,jam,1,3\n2,2024-03-02,tea,1,2.5\n2,2024-03-02,ham,1,4\n"


def till(header, row):
    """40 receipts, and what they come to."""
    rng, rows, net = random.Random(1), [], 0
    for receipt in range(40):
        buyer, day = rng.randrange(9), f"2024-03-{receipt // 2 + 1:02}"
        for item in rng.sample(sorted(GOODS), rng.randint(1, 3)):
            n, (group, price) = rng.randint(1, 4), GOODS[item]
            facts = {"receipt": 700 + receipt, "buyer": buyer, "day": day, "item": item, "group": group}
            rows.append(row.format(**facts, n=n, price=price, sum=round(n * price, 2), minute=receipt + 10))
            net += n * price
    return "\n".join([header, *rows]), pytest.approx(net)


def test_roles_follow_from_structure_in_an_unknown_language(reading):
    text, net = till("kuitti,pvm,tuote,ryhmä,á,kpl,yht", "{receipt},{day},{item},{group},{price},{n},{sum}")
    found = reading(text)
    roles = [found.columns[role] for role in ("basket", "item", "categories", "quantity", "amount")]
    assert roles == [["kuitti"], "tuote", ["ryhmä"], "kpl", "yht"]
    assert (len(found.baskets), found.ledger.net) == (40, net)


def test_an_unnamed_receipt_number_beats_a_customers_day_and_a_house_number(reading):
    text, _ = till("kuitti,customer,number,date,item", "{receipt},c{buyer},1{buyer},{day},{item}")
    assert reading(text).columns["basket"] == ["kuitti"]


def test_a_time_stamp_tells_baskets_apart_where_nothing_else_does(reading):
    found = reading(till("time,item", "{day} 10:{minute}:07,{item}")[0])
    assert len(found.baskets) == 40
    assert "share a time stamp" in found.notes[0]


def test_an_item_that_never_differs_within_a_basket_is_asked_about(reading):
    with pytest.raises(InputError) as question:
        reading(till("receipt,name,tuote", "{receipt},Buyer {buyer},{item}")[0])
    assert (question.value.option, question.value.choices[0]) == ("item", "tuote")


def test_commas_in_names_part_nothing_where_a_row_has_a_unit_price(baskets_in):
    rows = '1,"Mug, blue",1,4\n2,"Mug, red",1,4\n3,"Mug, blue",2,4\n'
    assert baskets_in("order,item,qty,price\n" + rows) == [{"Mug, blue"}, {"Mug, red"}, {"Mug, blue"}]


def test_dates_and_figures_are_not_read_as_attributes_unasked(reading):
    with pytest.raises(InputError) as question:
        reading(
            "day,guests,takings\n" + "".join(f"2024-03-{d:02},{70 + d},{600.5 + d}\n" for d in range(1, 25))
        )
    assert (question.value.option, question.value.choices) == ("layout", ("attributes",))


@pytest.mark.parametrize(
    ("text", "agrees"),
    [
        (LINES + ",,,5,14.5\n", True),
        (LINES + "Yhteensä,,,,14.5\n", True),
        (LINES + "Total,,,,14.5\n", True),
        (LINES + ",,Alles,,14.5\n", True),
        (LINES + ",,,,20\n", False),
        (LINES + "Total,,,,20\n", False),
        (LINES.replace("jam,1,3\n", "jam,1,3\n1 Σ,,,,8\n") + "2 Σ,,,,6.5\nΣ,,,,14.5\n", True),
        (LINES.replace("jam,1,3\n", "jam,1,3\n1,2024-03-01,Total,,8\n") + "2,2024-03-02,Total,,6.5\n", True),
    ],
)
def test_totals_are_no_sales_but_check_them(reading, sets, text, agrees):
    found = reading(TILL + text)
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea", "ham"}]
    assert (found.ledger.net, [check.agrees for check in found.ledger.checks]) == (14.5, [agrees])
    assert any("5.50 less" in note for note in found.notes) != agrees


def test_a_line_that_sums_each_receipt_is_a_total_under_any_word(reading):
    rows = "".join(f"{n},tea,{n}\n{n},jam,3\n{n},Maksettava,{n + 3}\n" for n in (1, 2, 4))
    found = reading("receipt,item,amount\n" + rows)
    assert (found.baskets.items, found.ledger.net) == (["jam", "tea"], 16)


@pytest.mark.parametrize(
    ("header", "first", "second", "net"),
    [
        ("price,discount", "20,1.5", "30,0", 68.5),
        ("price,discount", "20,0.25", "30,0", 60),
        ("price,discount %", "20,25", "30,0", 60),
        ("price,discount", "20,25%", "30,0%", 60),
        ("price,discount,amount", "20,4,36", "30,0,30", 66),
        ("price,discount amount,amount", "20,4,40", "30,0,30", 66),
        ("amount,discount,saldo", "40,4,36", "30,0,30", 66),
        ("price,discount,total", "20,10,66", "30,0,66\n2,jam,1,30,0,30", 96),
        ("price,order discount", "20,7", "30,7", 63),
        ("price,qty returned", "20,1", "30,0", 50),
    ],
)
def test_a_discount_comes_off_once(reading, header, first, second, net):
    text = f"order,item,qty,{header}\n1,tea,2,{first}\n1,jam,1,{second}\n"
    assert reading(text).ledger.net == pytest.approx(net)


def test_a_discount_that_may_be_a_percentage_is_asked_about(reading):
    text = "order,item,qty,price,discount\n1,tea,2,20,10\n1,jam,1,30,0\n"
    assert reading(text).baskets.unread["amount"].option == "discount_as"
    assert [reading(text, discount_as=way).ledger.net for way in ("percent", "amount")] == [66, 60]


def test_order_totals_show_by_how_much_the_lines_differ(reading):
    rows = "1,tea,5,1,9\n1,jam,3,1,9\n2,tea,5,1,8\n2,ham,4,1,8\n"
    (check,) = reading("order,item,line total,shipping,order total\n" + rows).ledger.checks
    assert (check.orders, check.differing, check.difference) == (2, 1, 2)


def test_negative_money_is_a_return_unless_it_lowers_a_price(reading, sets):
    found = reading(
        TILL + LINES + "1,2024-03-01,jam,1,-0.5\n2,2024-03-02,ham,1,-4\n3,2024-03-03,tea,1,-2.5\n"
    )
    assert (sets(found.baskets), found.ledger.net) == ([{"tea", "jam"}, {"tea"}], 7.5)


def test_lines_that_are_repeated_for_each_payment_count_once(reading):
    rows = "1,tea,5,card\n1,tea,5,voucher\n1,jam,3,card\n1,jam,3,voucher\n2,tea,5,cash\n2,tea,5,cash\n"
    ledger = reading("order,item,amount,payment type\n" + rows).ledger
    assert (ledger.net, ledger.to_dict()["left_out"]) == (18, {"line repeated for another payment": 2})


def test_every_status_counts_and_an_order_may_wait_for_cash_on_delivery(baskets_in):
    rows = (
        "1,a,Shipped,Unpaid,COD\n2,b,New,Unpaid,Card\n3,c,Cancelled by buyer,Paid,Card\n4,d,New,Failed,COD\n"
    )
    assert baskets_in("order,item,status,payment status,payment method\n" + rows) == [{"a"}]


MARKED = "receipt,item,amount,type\n1,tea,3,S\n1,jam,2,S\n2,jam,2,R\n3,ham,4,Q\n"


@pytest.mark.parametrize(
    ("keep", "net"),
    [
        ({"type": ["S"]}, 5),
        ({"Type": "s"}, 5),
        ({"type": {"S": "sale", "R": "return"}}, 3),
        (["type=R:return"], 7),
        (["type=R:neither", "item=jam:neither"], 7),
    ],
)
def test_the_user_says_which_values_are_sales(reading, keep, net):
    assert reading(MARKED, keep=keep).ledger.net == net


@pytest.mark.parametrize("keep", ["S", {"type": []}, {"type": {"S": "maybe"}}, {"kind of line": ["S"]}])
def test_a_keep_that_says_nothing_usable_is_refused(reading, keep):
    with pytest.raises(InputError) as error:
        reading(MARKED, keep=keep)
    assert error.value.option == "keep"


def test_a_letter_that_may_mark_returns_is_asked_about(reading):
    with pytest.raises(InputError) as question:
        reading(MARKED)
    assert [reading(MARKED, keep=choice).ledger.net for choice in question.value.choices] == [7, 9, 11]


def test_every_column_is_accounted_for_and_idle_money_is_named(reading):
    found = reading("order,item,amount,tax,shelf,blank\n1,tea,3,0.25,a,\n1,jam,2,0.15,b,\n")
    assert dict(found.column_table().rows()) == {
        "order": "basket id",
        "item": "item",
        "amount": "line amount",
        "tax": "not used, though it looks like money",
        "shelf": "not used",
        "blank": "empty",
    }
    assert found.notes == ["Not used in the sales figures: tax looks like money."]


def test_money_under_an_unknown_name_is_asked_about(reading):
    question = reading("order,item,myynti\n1,tea,3.50\n1,jam,2.25\n").baskets.unread["amount"]
    assert (question.option, question.choices) == ("amount", ("myynti", ""))


def test_a_price_is_not_summed_past_what_may_be_its_quantity(reading):
    text = "order,item,price,{}\n1,tea,2.5,2\n1,jam,3,1\n2,tea,2.5,1\n2,jam,3,4\n"
    assert reading(text.format("product_uom_qty")).ledger.net == 22.5
    assert reading(text.format("kpl")).baskets.unread["amount"].choices == ("kpl", "")


def test_a_returning_customer_returns_nothing(reading):
    assert len(reading("order,item,returning customer,returnable\n1,tea,yes,no\n2,jam,no,yes\n").baskets) == 2


def test_people_are_no_attributes_in_any_language(reading):
    people = ["Aino Virtanen,040 123 4567,Kirkkokatu 5", "Eino Laine,050 765 4321,Rantatie 12"]
    people += ["Oona Koski,041 222 3333,Koulutie 3", "Onni Salo,044 555 6666,Myllytie 8"]
    rows = "".join(f"{n},tea,{people[n % 4]},{'ab'[n % 2]}\n" for n in range(12))
    assert reading("order,item,tilaaja,puhelin,osoite,kanava\n" + rows).columns["attributes"] == ["kanava"]


def test_who_served_is_no_attribute(reading):
    rows = "".join(
        f"{n},{item},{('Ani', 'Budi')[n % 2]},{('in', 'out')[n // 4]}\n" for n in range(8) for item in "ab"
    )
    assert reading("receipt,item,Served By,Sales Type\n" + rows).columns["attributes"] == ["Sales Type"]


def test_buyers_names_are_not_taken_for_the_items_that_a_file_lacks(reading):
    rows = "".join(f"2024-03-{n + 1:02},{n % 5}@example.com,Name {'ABCDE'[n % 5]},9.50\n" for n in range(20))
    with pytest.raises(InputError, match="named like an item"):
        reading("order_date,billing_email,billing_first_name,order_total\n" + rows)
