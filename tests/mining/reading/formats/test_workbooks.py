import io

import pytest
import xlsxwriter
import xlwt

from mining import InputError
from mining.reading import ReadOptions, Upload, read
from tests.mining.reading.formats.test_formats import workbook

HEADER = ["order", "item"]
MAY, JUNE = [HEADER, [1, "tea"], [1, "jam"]], [HEADER, [2, "tea"], [2, "ham"]]
PRODUCTS = [["sku", "name"], [10, "tea"], [11, "jam"], [12, "ham"]]
SALES = Upload("till.csv", b"order,sku\n1,10\n1,11\n")


def test_a_merged_cell_holds_for_all_its_rows(reading, sets):
    with xlsxwriter.Workbook(new := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", [*HEADER, "category"])
        sheet.write_column("C3", ["tea", "ale", "jam"])
        sheet.merge_range("B3:B4", "A1")
        sheet.merge_range("D3:D4", "drinks")
        sheet.write_row("B5", ["A2", "jam", "food"])
    old = xlwt.Workbook()
    sheet = old.add_sheet("Sales")
    for row, column, cell in [
        (0, 0, "order"),
        (0, 1, "item"),
        (1, 1, "tea"),
        (2, 1, "ale"),
        (3, 0, "A2"),
        (3, 1, "jam"),
    ]:
        sheet.write(row, column, cell)
    sheet.write_merge(1, 2, 0, 0, "A1")
    old.save(saved := io.BytesIO())
    for data in new, saved:
        assert sets(reading(data.getvalue(), fill_down=False).baskets) == [{"tea", "ale"}, {"jam"}]
    assert reading(new.getvalue()).baskets.catalog["category"].to_list() == ["drinks", "food", "drinks"]


def test_a_line_that_is_two_rows_high_counts_once(reading):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*HEADER, "amount"])
        for row, cells in [(1, ["A1", "tea", "2"]), (3, ["A1", "jam", "3"])]:
            for column, cell in enumerate(cells):
                sheet.merge_range(row, column, row + 1, column, cell)
    assert reading(out.getvalue()).ledger.net == 5


def test_ids_past_15_digits_are_refused_as_numbers_and_read_as_text(reading):
    ids = [576_812_345_678_901_231, 576_812_345_678_901_232]
    with pytest.raises(InputError, match="rounded the ids"):
        reading(workbook(Sales=[HEADER, *([n, item] for n in ids for item in ("tea", "jam"))]))
    found = reading(workbook(Sales=[HEADER, *([str(n), item] for n in ids for item in ("tea", "jam"))]))
    assert found.baskets.info["basket"].to_list() == list(map(str, ids))


def test_sheets_with_the_same_columns_are_read_as_one(reading, sets):
    data = workbook(About=[["Two months"]], May=MAY, June=JUNE)
    found = reading(data)
    assert sets(found.baskets) == [{"tea", "jam"}, {"tea", "ham"}]
    assert found.notes == ["The sheets May and June have the same columns, and are read as one."]
    assert (found.sheets, len(reading(data, sheet="June").baskets)) == (("About", "May", "June"), 1)


def test_a_sheet_that_may_hold_returns_is_asked_about(reading):
    with pytest.raises(InputError) as question:
        reading(data := workbook(Sales=MAY, Returns=JUNE))
    assert [len(reading(data, sheet=answer).baskets) for answer in question.value.choices] == [1, 1, 2]


def test_the_xml_of_excel_2003_is_a_workbook(reading, sets):
    def cell(text, more=""):
        return f'<Cell {more}><Data ss:Type="String">{text}</Data></Cell>'

    rows = [
        cell("order") + cell("item"),
        cell(1, 'ss:MergeDown="1"') + cell("tea"),
        cell("M&amp;M", 'ss:Index="2"'),
        cell(2) + cell("thé"),
    ]
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    table = "".join(f"<Row>{row}</Row>" for row in rows)
    text = f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="A"><Table>'
    found = reading(f"{text}{table}</Table></Worksheet></Workbook>", "till.xls", fill_down=False)
    assert sets(found.baskets) == [{"tea", "M&M"}, {"thé"}]
    with pytest.raises(InputError, match="save it as xlsx"):
        reading("<html><table></table></html>", "till.xls")


def test_a_catalogs_sheet_is_asked_for_once():
    catalog = Upload("products.xlsx", workbook(Shops=[["shop", "town"], *[[1, "Ely"]] * 3], Range=PRODUCTS))
    with pytest.raises(InputError, match="sheet of the catalog") as question:
        read(SALES, catalog=catalog)
    answer = ReadOptions(**{question.value.option: question.value.choices[1]})
    assert read(SALES, answer, catalog=catalog).baskets.items == ["jam", "tea"]


def test_one_workbook_may_be_both_the_sales_and_the_catalog():
    both = Upload("shop.xlsx", workbook(Orders=[["order id", "sku"], [1, 10], [1, 12]], Products=PRODUCTS))
    assert read(both, catalog=both).baskets.items == ["ham", "tea"]
