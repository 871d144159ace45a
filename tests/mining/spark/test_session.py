"""Starting Spark, the command line, and the manual's examples."""

import os
import re
import shlex
import socket
import subprocess
import sys

import psutil
import pytest

import mining
from mining import spark
from mining.cli import main
from mining.spark import cluster as setup
from tests.harness import ROOT

PAGE = ROOT / "docs" / "spark.md"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def examples(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE.read_text(encoding="utf-8")))


def refusal(master="local[1]"):
    with pytest.raises(mining.InputError) as caught, spark.session(master):
        pass
    return str(caught.value)


def test_missing_pyspark_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "pip install pyspark" in refusal()


def test_missing_java_is_named(cluster, monkeypatch, tmp_path):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs Java" in refusal()


def test_a_master_that_does_not_answer_is_named(cluster):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        master = f"spark://127.0.0.1:{closed.getsockname()[1]}"
        assert f"No Spark master answers at {master}" in refusal(master)
    assert "is no Spark master" in refusal("lokal")


def test_a_local_cluster_listens_on_loopback_only(cluster):
    driver = psutil.Process(cluster.sparkContext._gateway.proc.pid)
    sockets = [one for process in [driver, *driver.children()] for one in process.net_connections()]
    addresses = {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN}
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_the_command_prints_what_it_does_locally(shared, capsys):
    def run(*more):
        with pytest.raises(SystemExit) as ended:
            main(["rules", str(ROOT / "data/supermarket.parquet"), "--min-count=80", "--format=csv", *more])
        assert not ended.value.code
        return capsys.readouterr().out

    assert run("--weekdays=weekend", "--spark=local") == run("--weekdays=weekend") != run()


def test_output_among_the_input_is_refused(folder, capsys):
    (folder / "sales").mkdir()
    (folder / "sales" / "may.parquet").write_bytes(b"precious")
    for source, words in ("sales", "read as input"), ("sales/*.parquet", "one of the input files"):
        with pytest.raises(SystemExit):
            main(["itemsets", source, "--spark=local", "-o", "sales/may.parquet"])
        assert words in capsys.readouterr().err
    assert (folder / "sales" / "may.parquet").read_bytes() == b"precious"


def test_the_manuals_commands_run_without_noise(cluster, folder):
    lines = examples("console").replace("\\\n", " ").splitlines()
    commands = [
        shlex.split(line)[1:] for line in lines if line.startswith("basketlens") and "://" not in line
    ]
    for command in commands:
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [sys.executable, "-m", "mining", *command], capture_output=True, text=True, env=environment
        )
        assert done.returncode == 0, done.stderr
        assert len(done.stderr.splitlines()) <= 5 and "WARN" not in done.stdout + done.stderr
    assert len(commands) == 2 and "Potted basil" in done.stdout


def test_the_manuals_python_runs(shared, folder):
    # Spark resolves a relative path where its driver was started.
    code, names = examples("py").replace('"data/', f'"{folder}/data/'), {}
    exec(compile(code, PAGE.name, "exec"), names)
    assert len(names["rules"]) > 0


def test_a_remote_cluster_gets_this_package_and_one_thread_for_each_core(cluster, monkeypatch):
    """Last, as workers that start from now on use the shipped copy."""

    def probe(_):
        import polars

        from mining.core import pool

        return pool.__file__, pool.pool_size(), polars.thread_pool_size()

    context = cluster.sparkContext
    monkeypatch.setattr(context, "master", "spark://elsewhere")
    monkeypatch.setattr(context, "pythonExec", sys.executable)
    with setup.workers(context):
        file, *threads = context.parallelize([0], 1).map(probe).first()
    assert file.endswith("mining/core/pool.py") and file != mining.core.pool.__file__ and threads == [1, 1]
