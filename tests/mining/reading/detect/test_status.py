"""Statuses that are phrases, and statuses that are not understood."""

import pytest

from mining import InputError


def orders(name, *statuses):
    """Three orders of the first status, and one of each other."""
    rows = (
        f"{n},tea,2,{status}\n{n},jam,3,{status}\n"
        for n, status in enumerate([statuses[0]] * 2 + [*statuses])
    )
    return f"order,item,amount,{name}\n" + "".join(rows)


@pytest.mark.parametrize("name", ["Status do pedido", "Estado"])
@pytest.mark.parametrize("status", ["Reembolsado por cliente", "Cancelada pelo comprador", "Refunded (late)"])
def test_what_follows_a_word_such_as_refunded_changes_nothing(reading, name, status):
    assert reading(orders(name, "Entregue", status)).ledger.net == 15


def test_values_that_are_not_understood_are_asked_about(reading):
    text = orders("status", "delivered", "Package Returned", "Lost by 3PL", "canceled")
    with pytest.raises(InputError, match="'Package Returned' or 'Lost by 3PL' under status") as asked:
        reading(text)
    answers = [reading(text, keep=answer) for answer in asked.value.choices]
    assert [found.ledger.net for found in answers] == [20, 15, 25, 20]
    assert "'Lost by 3PL' under status count as sales" in answers[0].notes[0]


def test_the_usual_value_is_taken_for_a_sale_in_any_language(reading):
    assert reading(orders("status", "toimitettu")).ledger.net == 15
    with pytest.raises(InputError, match="have 'peruttu' under"):
        reading(orders("status", "toimitettu", "peruttu"))


def test_an_answer_that_all_are_sales_holds_for_values_that_come_later(reading):
    text = orders("status", "paid", "with the baker", "in the oven", "cancelled")
    assert reading(text, keep={"status": ["*"]}).ledger.net == 25
    assert reading(text, keep={"status": {"*": "neither"}}).ledger.net == 15


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("status", ("Completed", "Pending")),
        ("delivery status", ("Delivered", "Late")),
        ("order type", ("Dine in", "Takeaway")),
    ],
)
def test_what_says_nothing_against_a_sale_is_not_asked_about(reading, name, statuses):
    assert reading(orders(name, *statuses)).ledger.net == 20


def test_a_payment_that_is_pending_is_asked_about(reading):
    with pytest.raises(InputError, match="'Pending' under payment status"):
        reading(orders("payment status", "Paid", "Pending"))


def test_a_status_may_be_a_sentence_with_a_date_in_it(reading):
    found = reading(
        orders("Estado", *(f"Llega en {n} horas" for n in range(40)), "Cancelada por el comprador")
    )
    assert len(found.baskets) == 42


def test_a_yes_or_no_for_a_stage_of_the_sale_is_pointed_out(reading):
    assert "IsFulfilled looks like a status" in reading(orders("IsFulfilled", "Yes", "No")).notes[0]
