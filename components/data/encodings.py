"""Other encodings for a file that was not UTF-8, each with the names as it would give them."""

from contextlib import suppress
from functools import partial

import streamlit as st

from components.session import state
from mining.reading import Reading
from mining.reading.plan import GuessedEncoding

LANGUAGES = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "iso8859-2": "Central European, Unix",
    "cp850": "Western European, DOS",
    "cp852": "Central European, DOS",
    "cp866": "Cyrillic, DOS",
    "mac-roman": "Western European, Mac",
}


def offer(reading: Reading) -> None:
    for guess in reading.plan.encodings:
        if not (others := previews(guess)):
            continue
        with st.expander(
            "Do the names look wrong? Pick the line that reads right", icon=":material/translate:"
        ):
            for encoding, names in others.items():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.button(
                        f"{LANGUAGES[encoding]} ({encoding})",
                        key=f"{guess.option} {guess.encoding} as {encoding}",
                        on_click=partial(state.reread, **{guess.option: encoding}),
                        width=280,
                    )
                    st.text(names)


def previews(guess: GuessedEncoding) -> dict[str, str]:
    """The encodings that give other names, and none with control characters in them."""
    found = {"  ·  ".join(guess.names): guess.encoding}
    for encoding in LANGUAGES:
        with suppress(UnicodeError):
            # UTF-8 is offered despite a damaged letter, as choosing it gives the line to mend.
            errors = "replace" if encoding == "utf-8" else "strict"
            names = [name.encode(guess.encoding).decode(encoding, errors) for name in guess.names]
            whole = [name for name in names if "\ufffd" not in name]
            if 2 * len(whole) >= len(names) and all("".join(name.split()).isprintable() for name in names):
                found.setdefault("  ·  ".join(names), encoding)
    return {encoding: names for names, encoding in list(found.items())[1:]}
