import os
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from mining import ReadOptions, Slice, Thresholds
from mining.cli.program import COMMANDS
from mining.settings import Settings
from tests.harness import ROOT


def start(*words, python=(), **options):
    command = [sys.executable, *python, "-m", "mining", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes | options)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("rules missing.csv", "missing.csv"),
        ("rules till.csv --min-support 5", "--min-support cannot be '5'"),
        ("rules till.csv --min-support nan", "--min-support"),
        ("rules till.csv --min-support 0.1 --min-count 2", "--min-support or --min-count"),
        ("rules till.csv --item nope", "--item"),
        ("rules till.csv --level nope", "--level to 'aisle'"),
        ("rules till.csv --start soon", "--start"),
        ("rules till.csv --hours 25", "--hours"),
        ("rules till.csv --where card", "--where"),
        ("rules till.csv --stores C", "The data has A and B"),
        ("rules till.csv --algorithm magic", "--algorithm"),
        ("rules till.csv --sort magic", "--sort"),
        ("rules till.csv --consequent caviar", "caviar"),
        ("rules till.csv --top 0", "--top"),
        ("rules till.csv --colour", "--colour"),
        ("itemsets till.csv --budget 4", "--min-count"),
        ("rules till.csv -o out.doc", ".csv"),
        ("rules till.csv -o out.csv --format json", "--format"),
        ("rules till.csv -o nowhere/out.csv", "nowhere"),
        ("rules till.csv -o till.csv", "input"),
        ("rules till.csv --save-settings till.csv", "input"),
        ("rules till.csv -o a.json --save-settings a.json", "same file"),
        ("rules till.csv --settings till.csv", "not a settings file"),
        ("rules till.csv --settings missing.json", "--settings"),
        ("compare till.csv --by colour", "--by"),
        ("compare till.csv --first evening", "--first"),
        ("compare till.csv --by store --first stores=A", "either"),
        ("recommend till.csv --method magic", "--method"),
        ("report till.csv -o report.pdf", "report.html"),
    ],
)
def test_a_mistake_is_one_message_that_names_it_and_harms_nothing(run, command, named):
    before = Path("till.csv").read_bytes()
    assert named in run(command).error
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_names_are_shown_as_typed_but_never_obeyed(run):
    names = ["[bold]x[/]", "[/oops]", ":smile:", "\x1b[2Jgone", "\x9b31m", "<b>x</b>", "2*3*4 pack"]
    Path("odd.csv").write_text("\n".join([",".join(names)] * 2), encoding="utf-8")
    read = "odd.csv --layout basket-per-line --no-header --encoding utf-8 --max-length 1"
    shown = run(f"itemsets {read}").out + run(f"itemsets {read} --stores", "\x1b[2J").err
    assert all(name in shown for name in names if name.isprintable())
    assert "\\u001b[2Jgone" in shown and not {"\x1b", "\x9b"} & set(shown)
    assert {row["items"][0] for row in run(f"itemsets {read} --format json").rows} == set(names)


def test_every_setting_has_a_flag_and_every_command_its_help(run):
    helps = {name: run(f"{name} --help").out for name in COMMANDS}
    assert all(name in run("--help").out and f"basketlens {name}" in help for name, help in helps.items())
    names = {field.name for cls in (ReadOptions, Slice, Thresholds) for field in fields(cls)} - {
        "max_upload_mb"
    }
    assert all(f"--{name.replace('_', '-')} " in helps["rules"] for name in names)


def test_help_loads_no_heavy_library():
    imported = start("rules", "--help", python=["-X", "importtime"], text=True).communicate()[1]
    loaded = {line.split("|")[-1].strip() for line in imported.splitlines()}
    assert "typer" in loaded and not loaded & {"numba", "scipy", "pandas", "plotly", "streamlit", "networkx"}


@pytest.mark.parametrize("format", ["table", "csv"])
@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_a_closed_pipe_and_ctrl_c_are_quiet(tmp_path, format, ending):
    (wide := tmp_path / "wide.csv").write_text((",".join("abcdefghijklmno") + "\n") * 2)
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with start(
        "itemsets", wide, "--layout", "basket-per-line", "--no-header", "--format", format, **interruptible
    ) as process:
        assert process.stdout.readline().startswith(b"items")
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read().splitlines()[-1].startswith(b"Mined at")
    assert process.returncode == (130 if ending == "Ctrl-C" else 1)


def test_a_terminal_gets_one_screen_and_says_so(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    Path("wide.csv").write_text("a,b,c,d,e,f\n" * 2)
    command = "itemsets wide.csv --layout basket-per-line --no-header"
    screen = run(command)
    assert len(screen.out.splitlines()) == 41 and "Top 40 of 63 itemsets" in screen.err
    assert len(run(f"{command} --format json").rows) == 63


def test_saved_settings_repeat_a_run_and_flags_override_them(run):
    first = run(
        "rules till.csv --stores A --min-count 5 --min-confidence 0.9 --save-settings s.json --format json"
    )
    assert run("rules till.csv --settings s.json --format json").rows == first.rows != []
    run("rules till.csv --settings s.json --min-support 0.5 --hours 9 --save-settings s.json")
    saved = Settings.from_json(Path("s.json").read_text())
    assert saved.thresholds == Thresholds(min_support=0.5, min_confidence=0.9)
    assert saved.slice == Slice(stores="A", hours=(9, 10))
    assert "input" in run("rules till.csv --settings s.json -o s.json").error


def test_saved_settings_that_would_change_the_question_stop_the_run(run):
    saved = Settings(slice=Slice(end="2024-02-29"), thresholds=Thresholds(exclude=["bag", "rice"]))
    Path("s.json").write_text(saved.to_json())
    assert "--end" in run("itemsets till.csv --settings s.json").error
    done = run("itemsets till.csv --settings s.json --end none --format json")
    assert len(done.rows) == 4 and "No longer fits: The data has no 'bag'" in done.err
    assert "bag" not in run("summary till.csv --settings s.json --end none").err
