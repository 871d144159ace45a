"""A process that saves without pause is killed, again and again, at whatever point it has reached."""

import subprocess
import sys
import time

from mining import Settings
from mining.library.library import Library
from tests.harness import ROOT

KILLS = 60

# Each child is forked from one that has its imports, and reports only what it has been told is saved.
WRITERS = """
import os, random, signal, sys, time
from pathlib import Path
from mining import Settings
from mining.library.library import Library, new_key
from mining.reading import Upload

def write():
    library = Library.at(Path(sys.argv[1]))
    while True:
        key = new_key()
        library.add("ann", key, key, [Upload(name, f"{key},{name}\\n".encode() * 9000) for name in "ab"])
        study = library.studies.add("ann", key, {}, Settings(title="1", notes="1 " * 9000).to_json())
        for _ in range(4):
            os.write(1, f"{study.id} {study.revision}\\n".encode())
            text = str(study.revision + 1)
            study = library.studies.save(study, {}, Settings(title=text, notes=f"{text} " * 9000).to_json())

chance = random.Random(1)
for _ in range(int(sys.argv[2])):
    started, tell = os.pipe()
    if not (child := os.fork()):
        os.write(tell, b".")
        write()
    os.read(started, 1)
    time.sleep(chance.uniform(0, 0.08))
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
"""


def test_nothing_that_was_saved_is_lost_and_nothing_is_half_there(home, monkeypatch):
    command = [sys.executable, "-c", WRITERS, home, str(KILLS)]
    told = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    saved = dict(map(str.split, told.splitlines()))
    library = Library.at(home)
    assert saved and library.index.run("PRAGMA integrity_check") == [("ok",)]
    for id, revision in saved.items():
        study = library.studies.get("ann", id)
        settings = Settings.from_json(study.settings)
        assert study.revision >= int(revision)
        assert (settings.title, settings.notes) == (str(study.revision), f"{study.revision} " * 9000)
    for kept in library.datasets():
        whole = [(name, f"{kept.key},{name}\n".encode() * 9000) for name in "ab"]
        assert library.dataset(kept).source() == whole

    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    library.tidy([])
    assert len(list((home / "files").iterdir())) == 2 * len(library.datasets())
