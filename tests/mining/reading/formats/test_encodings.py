import pytest

from components.data.encodings import previews
from mining import InputError
from mining.reading import ReadOptions, Upload, read

NAMES = {
    "cp1252": ["Crème brûlée", "Käse"],
    "cp1250": ["Żółty ser", "Bułka"],
    "cp1251": ["Молоко", "Хлеб ржаной"],
    "cp1253": ["Γάλα", "Ψωμί"],
    "cp1254": ["Yoğurt", "Şeker"],
    "gb18030": ["全脂牛奶", "面包"],
    "big5": ["麵包", "雞蛋"],
    "cp932": ["おにぎり", "牛乳"],
    "cp949": ["우유", "김치"],
}


def till(names, customer="Ann"):
    return "order,customer,item\n" + "".join(f"{n // 2},{customer},{names[n % 2]}\n" for n in range(8))


@pytest.mark.parametrize("encoding", NAMES)
def test_names_are_right_or_one_offered_encoding_away(reading, encoding):
    names = NAMES[encoding]
    found = reading(data := till(names).encode(encoding))
    [guess] = found.plan.encodings
    assert f"read as {guess.encoding}" in found.notes[0]
    assert all(item in found.notes[0] for item in found.baskets.items)
    if set(found.baskets.items) != set(names):
        [right] = [other for other, shown in previews(guess).items() if all(name in shown for name in names)]
        again = reading(data, encoding=right)
        assert (set(again.baskets.items), again.notes) == (set(names), [])


def test_one_letter_at_the_end_of_a_long_file_is_seen(reading):
    text = "order,item\n" + "1,tea\n1,jam\n" * 30_000 + "2,Café\n"
    assert (reading(text).baskets.items, reading(text).notes) == (["Café", "jam", "tea"], [])
    assert "is not UTF-8" in reading(text.encode("cp1252")).notes[0]


def test_a_letter_past_what_is_examined_is_read_or_its_line_named(reading, monkeypatch):
    monkeypatch.setattr("mining.reading.formats.encodings._EXAMINED", 40)
    text = "order,item\n" + "1,tea\n" * 20 + "1,Café\n"
    assert reading(text).baskets.items == ["Café", "tea"]
    with pytest.raises(InputError, match="Line 22 "):
        reading(text.encode("cp1252"))


def test_the_note_shows_no_customers(reading):
    [note] = reading(till(["tea", "jam"], "Jürgen Müller").encode("cp1252")).notes
    assert "No item's name depends on that" in note and "ller" not in note


def test_damaged_utf8_is_pointed_out_and_its_line_named(reading):
    data = till(["Crème", "Thé"]).encode() + "9,Ann,Café".encode()[:-1] + b"\n"
    assert "utf-8" in previews(reading(data).plan.encodings[0])
    with pytest.raises(InputError, match=r"Line 10 of .* is not utf-8"):
        reading(data, encoding="utf-8")


def test_each_file_and_the_catalog_has_its_own_encoding():
    sales = [Upload("a.csv", b"order,sku\n1,10\n"), Upload("b.csv", "order,sku\n2,11\n".encode("utf-16"))]
    catalog = Upload("c.csv", "sku,name\n10,Żur\n11,Bułka\n".encode("cp1250"))
    guesses = read(sales, catalog=catalog).plan.encodings
    assert [(g.option, g.files) for g in guesses] == [
        ("encoding", ("b.csv",)),
        ("catalog_encoding", ("c.csv",)),
    ]
    assert read(sales, ReadOptions(catalog_encoding="cp1250"), catalog=catalog).baskets.items == [
        "Bułka",
        "Żur",
    ]


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-32", "\0"])
def test_a_wrong_encoding_is_refused(reading, encoding):
    with pytest.raises(InputError) as refusal:
        reading(till(["tea", "jam"]), encoding=encoding)
    assert refusal.value.option == "encoding"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1250", ["Rohlík", "Vepřové"]), ("cp1252", ["Crème", "Pâté"]), ("cp850", ["Käse", "Brötchen"])],
)
def test_common_encodings_are_not_lost_to_rare_ones(reading, encoding, names):
    assert set(reading(till(names).encode(encoding)).baskets.items) == set(names)
