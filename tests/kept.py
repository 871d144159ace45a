"""Small things to keep in a library, and ways to look into its folder."""

from mining import Settings
from mining.library.library import new_key
from mining.reading import Upload

_HEADER = b"receipt,date,item,amount\n"
_IN_BOTH = b"2,2024-05-31,tea,2\n2,2024-05-31,jam,4\n"
MAY = _HEADER + b"1,2024-05-20,tea,2\n1,2024-05-20,scone,3\n" + _IN_BOTH
JUNE = _HEADER + _IN_BOTH + b"3,2024-06-14,tea,2\n3,2024-06-14,bun,1\n"


def keep(library, owner="ann@shop.example", name="may.csv", content=MAY, attached=None, **settings):
    """A new dataset with one study, which is returned."""
    library.add(owner, key := new_key(), name, [Upload(name, content)])
    return library.studies.add(owner, key, attached or {}, Settings(**settings).to_json())


def dataset_of(library, study):
    return library.dataset(library.get(study.owner, study.data))


def holding(home, text):
    """The files that have this text anywhere in them."""
    return [path for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def share(tab):
    """Make a link for the first study in a tab's library, and return what follows the server's address."""
    tab.go("Library").click("Share").click("Make a link")
    return tab.page.get_by_test_id("stCode").inner_text().strip().removeprefix(f"{tab.url}/")
