"""Numbers as tills and spreadsheets write them: `1.234,50`, `$2.39`, `(3.00)`, `2 pcs`."""

import polars as pl

from mining.reading import patterns
from mining.reading.column import Column

_GROUPED = r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d*)?|\d{1,3}(?:\.\d{3})+(?:,\d*)?"
# Not any word will do: "03.Mai" and "Mar 15" are prices that a spreadsheet turned into dates.
_SIGN = r"(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|[元円]|zł|Kč|(?i:kr|rs|fr|rp|rm|r|x|руб)\.?)"
_UNIT = (
    rf"(?:{_SIGN}|(?i:pcs?|pieces?|units?|ea|each|stk?|stück|un|uds?|k?g|lbs?|oz|m?l|c?m|шт)\.?|[个件個%×])"
)
_SHAPE = rf"^[-+(]?{_SIGN}?[-+(]?({_GROUPED}|\d+(?:[.,]\d*)?|[.,]\d+)\)?{_UNIT}?[-)]?$"
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"
_COMMA = r"^[^,]*,\d*$|\..*\."


def parse_numbers(values: pl.Series, decimal: str) -> pl.Series:
    """Null where a value is no number. `decimal` decides only values such as 1.234, which fit both marks."""
    plain = values.cast(pl.Float64, strict=False)
    if decimal == "." and plain.null_count() == values.null_count():
        return _finite(plain)
    text, digits = pl.col("text"), pl.col("digits")
    has_comma = (
        pl.when(digits.str.contains(_EITHER)).then(decimal == ",").otherwise(digits.str.contains(_COMMA))
    )
    pointed = (
        pl.when(has_comma)
        .then(digits.str.replace_all(".", "", literal=True).str.replace(",", "."))
        .otherwise(digits.str.replace_all(",", ""))
    )
    sign = pl.when(text.str.contains(r"^\D*[-(]|-$")).then(-1.0).otherwise(1.0)
    parsed = _split(values).select(pointed.cast(pl.Float64, strict=False) * sign).to_series()
    return _finite(parsed.fill_null(plain))


def decimal_marks(column: Column) -> set[str]:
    """The decimal marks that the column's values show beyond doubt."""
    digits = _split(column.values.filter(column.values.str.contains("[.,]")))["digits"].drop_nulls()
    commas = digits.filter(digits.str.contains("[.,]") & ~digits.str.contains(_EITHER)).str.contains(_COMMA)
    return {"," if comma else "." for comma in commas.unique()}


def in_doubt(column: Column) -> pl.Series:
    """Which values would be a thousand times larger with the other decimal mark."""
    return _split(column.values)["digits"].str.contains(_EITHER).fill_null(False)


def currency_of(column: Column) -> str | None:
    """The one currency that the column's name or values show."""
    signs = column.sample.str.extract(patterns.CURRENCY, 0).drop_nulls().unique()
    if signs.is_empty():
        signs = pl.Series([column.name]).str.extract(r"R?\$|[€£¥₹元]|\b(?:EUR|USD|GBP|CHF|BRL|INR)\b", 0)
    return signs[0] if len(signs) == 1 else None


def _split(values: pl.Series) -> pl.DataFrame:
    text = values.str.normalize("NFKC").str.replace_all(r"[\s'’]", "").str.replace_all("[−–]", "-")
    text = text.str.replace(r"[.,]-$", "")  # "5,-" is a round five.
    return pl.DataFrame({"text": text, "digits": text.str.extract(_SHAPE, 1)})


def _finite(numbers: pl.Series) -> pl.Series:
    return numbers.set(~(numbers.abs() < 1e18).fill_null(True), None)
