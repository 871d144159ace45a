"""Figures of a whole order that stand on its lines, and money that is not what the goods sold for."""

import random

import pytest

PRICES = {"bread": 3500, "jam": 1500, "latte": 4500, "croissant": 4000, "tart": 4800}


def till(header, row, number=lambda order: order):
    """60 orders, most of one line, and what they come to."""
    rng, rows, net = random.Random(2), [header], 0
    for order in range(60):
        goods = {item: rng.randint(1, 3) for item in rng.sample(sorted(PRICES), rng.choice([1, 1, 1, 2, 3]))}
        total = sum(PRICES[item] * n for item, n in goods.items())
        facts = {
            "id": number(order),
            "day": f"2024-03-{order // 6 + 1:02}",
            "minute": f"{order:02}",
            "total": total,
        }
        for item, n in goods.items():
            line = PRICES[item] * n
            figures = {"price": PRICES[item], "line": line, "fee": -line // 10, "paid": line - line // 10}
            rows.append(row.format(**facts, **figures, item=item, n=n, units=sum(goods.values())))
        net += total
    return "\n".join(rows), net


@pytest.mark.parametrize("name", ["total", "amount", "price", "금액", "매출", "yhteensä"])
@pytest.mark.parametrize(
    ("header", "row", "number"),
    [
        ("order", "{id}", lambda order: order),
        ("receipt,date", "{id},{day}", lambda order: order % 6),
        ("customer,date", "{id},{day}", lambda order: order % 7),
        ("datetime", "{day} 10:{minute}", str),
    ],
)
def test_a_figure_that_is_the_same_on_a_baskets_lines_is_the_orders(reading, name, header, row, number):
    found = reading(till(f"{header},item,qty,{name}", row + ",{item},{n},{total}", number)[0])
    assert (len(found.baskets), found.ledger.net) == (60, None)


def test_an_order_total_is_no_amount_though_it_multiplies_out_on_most_lines(reading):
    text, net = till("order,item,qty,price,결제", "{id},{item},{n},{price},{total}")
    found = reading(text)
    assert (found.ledger.net, found.columns["order_total"]) == (net, "결제")


def test_a_few_orders_under_one_number_do_not_make_a_total_an_amount(reading):
    found = reading(till("order,item,qty,total", "{id},{item},{n},{total}", lambda order: max(order, 1))[0])
    assert found.ledger.net is None
    assert "total has one figure for a whole basket" in found.notes[0]


def test_goods_that_all_cost_the_same_keep_their_price(reading):
    rows = "".join(f"{n},tea,2\n{n},jam,2\n" for n in range(12))
    assert reading(f"order,item,price\n{rows}12,cake,5\n").ledger.net == 53


def test_a_count_of_goods_is_no_total(reading):
    rows = "1,tea,2,1.25,3\n1,jam,1,0.75,3\n2,tea,1,1.25,2\n2,jam,1,0.75,2\n3,tea,1,1.25,1\n"
    found = reading("order,item,qty,price,Total products\n" + rows)
    assert (found.ledger.net, found.ledger.checks) == (6.5, ())
    assert reading("order,item,qty,Total products\n1,tea,2,2\n2,tea,3,3\n3,jam,1,1\n").ledger.net is None


def test_what_is_paid_out_after_fees_is_not_taken_for_sales(reading):
    text, net = till("order,item,qty,Receita,Tarifa,Total", "{id},{item},{n},{line},{fee},{paid}")
    doubt = reading(text).baskets.unread["amount"]
    assert reading(text, amount=doubt.choices[0]).ledger.net == net
    text, net = till("order,item,qty,price,commission,Total", "{id},{item},{n},{price},{fee},{paid}")
    doubt = reading(text).baskets.unread["amount"]
    assert reading(text, **{doubt.option: doubt.choices[0]}).ledger.net == net


def test_a_count_is_no_total_where_an_orders_lines_stand_apart(reading):
    rng = random.Random(3)
    rows = "".join(
        f"{n},{item},{rng.randint(1, 400) / 100},{n % 7 + 2}\n" for item in "ab" for n in range(60)
    )
    assert "order_total" not in reading("order,item,price,Total products\n" + rows).columns


def test_a_subtotal_that_a_shipments_lines_share_is_no_amount(reading):
    rows = "".join(f"{n},tea,1,2,8\n{n},jam,2,3,8\n{n},ham,1,{n + 9},{n + 9}\n" for n in range(6))
    assert reading("order,item,qty,unit price,item subtotal\n" + rows).ledger.net == 6 * 8 + sum(range(9, 15))


@pytest.mark.parametrize(("name", "cell"), [("hinta", "{price}"), ("rivi", "{line}"), ("price", "{line}")])
def test_order_totals_show_which_column_is_the_lines_money_and_how(reading, name, cell):
    text, net = till(f"order,item,qty,{name},order total", "{id},{item},{n}," + cell + ",{total}")
    assert reading(text).ledger.net == net


def test_a_price_that_is_too_seldom_sold_twice_to_tell_is_told_by_order_totals(reading):
    rows = "".join(f"{n},a{n},{1 + n // 6},{n + 10},{n + 15}\n{n},jam,1,5,{n + 15}\n" for n in range(8))
    assert reading("order,item,qty,price,order total\n" + rows).ledger.net == sum(range(15, 23))


def test_prices_whose_names_speak_of_tax_or_discount_are_asked_about(reading):
    text = "Sub Order No,item,Listed Price (Incl. GST),Our Discounted Price\n1_1,tea,3,2\n2_1,jam,4,4\n"
    assert reading(text).baskets.unread["amount"].choices[:2] == (
        "Listed Price (Incl. GST)",
        "Our Discounted Price",
    )


def test_prices_that_add_up_to_the_total_need_no_quantity(reading):
    rows = "".join(
        f"{n},a{n % 3},{n % 2 + 1},{n + 10},{n + 15}\n{n},jam,{2 - n % 2},5,{n + 15}\n" for n in range(8)
    )
    assert reading("order,item,place,price,order total\n" + rows).ledger.net == sum(range(15, 23))
