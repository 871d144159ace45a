"""Bringing a tab's study and the library's into line, without overwriting what another tab has saved."""

from dataclasses import replace

from components.session import choices, datasets
from components.session.choices import Choice
from components.session.merging import merged
from components.session.owners import library
from mining.errors import InputError
from mining.library.index import KeptStudy
from mining.settings import MOST_BYTES, Settings


class Gone(InputError):
    """What was open has been deleted, handed over or unshared."""


def saved(owner: str, choice: Choice, create: bool) -> tuple[Choice, str]:
    """The choice once it is saved, and anything to tell its owner. It becomes a study only if `create`."""
    if choice.link:
        if library().studies.behind(choice.link) is None:
            raise Gone("This study is no longer shared.")
        return choice, ""
    with library().index.transaction():
        if (base := choice.kept) is None:
            return (_added(owner, choice) if create else choice), ""
        changed = (choice.dataset.attached_keys, _text(choice)) != (base.attached, base.settings)
        if (latest := library().studies.get(owner, base.id)) is None:
            if not changed:
                raise Gone(f"{base.name} of {choice.dataset.name} is no longer in your library.")
            return _added(owner, choice, base.name), f"{base.name} had been deleted, and is now saved again."
        if latest.revision == base.revision:
            return (_stored(choice, latest) if changed else _current(choice, latest)), ""
        if not changed:
            return choices.of_study(latest), "This now shows the changes made in another tab."
        return _with_other_tab(choice, base, latest)


def _with_other_tab(choice: Choice, base: KeptStudy, latest: KeptStudy) -> tuple[Choice, str]:
    settings, clashed = merged(*map(Settings.from_json, (base.settings, _text(choice), latest.settings)))
    tables = [one for one in (choice.dataset.attached_keys, latest.attached) if one != base.attached]
    if clashed or (tables and tables[0] != tables[-1]):
        copy = _added(latest.owner, choice, f"{latest.name} (other tab)")
        return copy, f"Another tab changed the same thing, so this tab goes on in a copy of {latest.name}."
    dataset = datasets.named(latest.owner, latest.data, next(iter(tables), base.attached))
    return _stored(Choice(dataset, settings), latest), "This now includes the changes made in another tab."


def _added(owner: str, choice: Choice, name: str = "") -> Choice:
    study = library().studies.add(
        owner, choice.dataset.key, choice.dataset.attached_keys, _text(choice), name
    )
    return _corrected(choice, study)


def _stored(choice: Choice, latest: KeptStudy) -> Choice:
    return _corrected(choice, library().studies.save(latest, choice.dataset.attached_keys, _text(choice)))


def _corrected(choice: Choice, study: KeptStudy) -> Choice:
    corrections = Settings(reading=choice.settings.reading).to_json()
    library().correct(study.owner, study.data, study.attached, corrections)
    return _current(choice, study)


def _current(choice: Choice, study: KeptStudy) -> Choice:
    """With the name and the files that its dataset has by now."""
    if not choice.dataset.is_private:
        return replace(choice, kept=study)
    try:
        return replace(choice, dataset=datasets.named(study.owner, study.data, study.attached), kept=study)
    except InputError as error:
        raise Gone(str(error)) from None


def _text(choice: Choice) -> str:
    if len(text := choice.settings.to_json()) > MOST_BYTES:
        raise InputError(
            f"The study is larger than {MOST_BYTES // 10**6} MB. Shorten its notes or unpin some."
        )
    return text
