import pytest

from mining.reading import Upload, read

COPIES = "receipt that another file holds too"
HEADER = "receipt,time,item,amount,status\n"
MARCH = "1,2024-03-30 10:00,tea,2.50,paid\n1,2024-03-30 10:00,jam,3,paid\n"
BOTH = "2,2024-03-31 11:00,tea,2.50,paid\n2,2024-03-31 11:00,tea,2.50,paid\n2,2024-03-31 11:00,ham,4,paid\n"
APRIL = "3,2024-04-01 09:00,jam,3,paid\n"


def together(*texts, header=HEADER):
    return read([Upload("sales.csv", (header + text).encode()) for text in texts])


def test_overlapping_exports_count_a_receipt_once(sets):
    found = together(MARCH + BOTH, BOTH.replace("2.50", "2.5") + APRIL)
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea", "ham"}, {"jam"}]
    assert (found.ledger.read, found.ledger.net) == (9, 17.5)
    assert found.ledger.to_dict()["left_out"] == {COPIES: 3}


@pytest.mark.parametrize(
    ("header", "text"),
    [
        (HEADER, MARCH + BOTH),
        ("receipt,item\n", "1,A\n2,B\n3,A\n3,B\n"),
        ("member,date,item,qty\n", "7,2024-01-01,A,1\n7,2024-01-02,B,1\n"),
        ("", "tea,jam\ntea,jam\nham\n"),
        ("tea,jam\n", "1,0\n1,1\n1,0\n"),
    ],
)
def test_the_same_file_again_changes_nothing(sets, header, text):
    once, thrice = together(text, header=header), together(text, text, text, header=header)
    assert sets(thrice.baskets) == sets(once.baskets)
    assert thrice.baskets.lines.equals(once.baskets.lines)
    assert thrice.ledger.to_dict()["left_out"] == {COPIES: 2 * text.count("\n")}


def test_the_later_file_has_the_newer_status():
    assert together(MARCH + BOTH, BOTH.replace("paid", "cancelled") + APRIL).ledger.net == 8.5


def test_the_whole_copy_beats_one_that_is_cut_short():
    last = BOTH.splitlines(keepends=True)[-1]
    assert together(MARCH + BOTH, last + APRIL).ledger.net == 17.5


@pytest.mark.parametrize("time", ["2024-04-30 10:00", "2024-03-30 15:00"])
def test_a_reused_number_is_another_receipt(time):
    found = together(MARCH + BOTH, MARCH.replace("2024-03-30 10:00", time))
    assert (len(found.baskets), found.ledger.left_out) == (3, ())


def test_a_reused_number_with_other_goods_needs_no_time(sets):
    found = together("1,A\n1,B\n2,A\n", "3,C\n1,C\n1,D\n", header="receipt,item\n")
    assert sets(found.baskets) == [{"A", "B"}, {"A"}, {"C"}, {"C", "D"}]


def test_a_receipt_that_goes_on_in_the_next_file_is_one(sets):
    found = together("1,A\n2,A\n", "2,B\n3,C\n", header="receipt,item\n")
    assert sets(found.baskets) == [{"A"}, {"A", "B"}, {"C"}]
