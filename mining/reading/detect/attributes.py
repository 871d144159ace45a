"""Which columns describe a basket: its store, its customer, and attributes that name nobody."""

from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, Ids, follows
from mining.reading.detect.roles import Roles
from mining.reading.topics import mentions

_MOST_ATTRIBUTES = 12
_MOST_ATTRIBUTE_VALUES = 60
# An e-mail address, a phone or tax number, or a street with a house number.
_PERSONAL = r"\S@\S|(?:\d[ ./()-]{0,2}){7}|^\d+\w?,? [^\W\d]{2,} [^\W\d]|[^\W\d]{3,}\.?,? \d{1,5}\w?(?:$|,)"


def find_store_and_customer(roles: Roles) -> None:
    for role in ("store", "customer"):
        roles.give(
            role, *roles.named(role, lambda c: roles["item"] is not None or not contents.is_flags(c))[:1]
        )


def find_attributes(roles: Roles, baskets: Ids) -> None:
    """Columns with a few values, and one per basket, that say nothing about a person."""

    def fits(column: Column) -> bool:
        if (
            not 1 < column.distinct <= _MOST_ATTRIBUTE_VALUES
            or not column.repeats
            or contents.is_dates(column)
        ):
            return False
        if is_personal(roles, column) or contents.is_clocks(column) or column.share(r"\d[.,]\d|^\x1f") > 0.05:
            return False
        counts = contents.is_numbers(column) and (column.distinct > 24 or vocabulary.is_plural(column.name))
        counts |= contents.is_numbers(column) and mentions(column.name, "money", "discount", "charge", "cost")
        return not counts and follows(roles.head(column), baskets, 0.02)

    roles.give("attributes", *[column for column in roles.free() if fits(column)][:_MOST_ATTRIBUTES])


def is_personal(roles: Roles, column: Column) -> bool:
    """By its name or, in any language, by its cells: they are written like names, or go with the customer."""
    name = column.name
    if vocabulary.rank(name, "customer") is not None:
        return True
    trait = mentions(name, "trait")
    if mentions(name, "person"):
        return not trait or contents.is_numbers(column) or column.share(_PERSONAL) > 0.3
    if column.share(r"\S@\S|(?:\d[ ./()-]{0,2}){7}") > 0.3:
        return True
    if trait:
        return False
    if column.distinct > 3 and column.share(_PERSONAL) > 0.6 and column.share(patterns.CODE) < 0.5:
        return column.sample.str.replace_all(r"\d", "").n_unique() > 3  # Unlike "Till 1" and "Till 2".
    named = sum(
        len(words := cell.split()) in (2, 3, 4) and all(w[0].isupper() for w in words)
        for cell in column.sample
    )
    customer = roles["customer"]
    return named > 0.8 * len(column.sample) or bool(
        customer and column.distinct > 5 and roles.alike(column, customer)
    )
