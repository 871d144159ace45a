from mining.core.docstrings import lists_parameters
from mining.core.options import option, options


@lists_parameters()
@options
class Shelf:
    """A shelf.

    {parameters}
    """

    width: int = option(3, "Width in metres.")
    label: str | None = option(None, "What it says.")


def test_fields_are_listed_with_their_sentences_and_defaults():
    @lists_parameters(Shelf)
    def stock():
        """Stock it.

        {parameters}
        """

    listing = "    width: Width in metres. Default: 3.\n    label: What it says."
    assert Shelf.__doc__ == f"A shelf.\n\n{listing}"
    assert stock.__doc__ == f"Stock it.\n\n{listing}"
