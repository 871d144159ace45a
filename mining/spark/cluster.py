"""Starting Spark, preparing its Python workers, and watching its jobs."""

import os
import re
import shutil
import socket
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex
from typing import IO, Any, TypeVar

from mining.algorithms.kernels.output import Overflow
from mining.core.job import Job
from mining.errors import InputError, TooManyPatterns
from mining.spark.spark_internals import gateway, is_running, scratch_folder

T = TypeVar("T")

# Tasks return these as values. Spark would take one that is raised for a fault, and try three more times.
VERDICTS = (InputError, TooManyPatterns, Overflow)

_PACKAGE = Path(__file__).parents[1]
_ARCHIVE = "basketlens.zip"
_THREADS = ("BASKETLENS_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_LOOPBACK = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
_USUAL = {"spark.driver.maxResultSize": "0", "spark.ui.showConsoleProgress": "false"}
_MASTER = r"local(-cluster)?(\[.+\])?|yarn|(spark|k8s)://.+"
_CONNECT_SECONDS, _POLL_SECONDS = 5, 0.2


@contextmanager
def session(master: str = "local[*]", conf: Mapping[str, str] | None = None) -> Iterator[Any]:
    """A new `SparkSession`, whose log stays off the terminal. A local one listens on loopback only."""
    _check_pyspark()
    _check_java()
    from pyspark import SparkConf
    from pyspark.sql import SparkSession

    _check_master(master)
    if is_running():
        raise InputError("Spark is running in this process already. Use that session.")
    local = master.startswith("local")
    settings = {"spark.app.name": "basketlens", **_USUAL, **(_LOOPBACK if local else {}), **(conf or {})}
    chosen = SparkConf().setAll(list(settings.items())).setMaster(master)
    environment = {"SPARK_LOCAL_IP": "127.0.0.1"} if local else {}
    with tempfile.TemporaryFile() as log, overridden(os.environ, environment), _no_pandas_warning():
        spark = SparkSession(_start(chosen, log))
    try:
        yield spark
    finally:
        spark.stop()


def active_session() -> Any:
    _check_pyspark()
    from pyspark.sql import SparkSession

    if not (active := SparkSession.getActiveSession()):
        raise InputError("No Spark session is running. Start one with mining.spark.session.")
    return active


def _check_pyspark() -> None:
    if not find_spec("pyspark"):
        raise InputError("Mining on Spark needs PySpark. Install it with: pip install pyspark")


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        place = f"JAVA_HOME ({home})" if home else "the PATH"
        raise InputError(
            f"Spark needs Java 17 or later, and there is none in {place}. Install it, or set JAVA_HOME."
        )


def _check_master(master: str) -> None:
    """Spark itself takes a minute to give up on a master that does not answer."""
    if not re.fullmatch(_MASTER, master):
        raise InputError(
            f"{master!r} is no Spark master. Give one such as local[4], spark://host:7077 or yarn."
        )
    if not master.startswith("spark://"):
        return
    for address in master.removeprefix("spark://").split(","):
        host, _, port = address.rpartition(":")
        with suppress(OSError, ValueError, OverflowError):
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
            return
    raise InputError(f"No Spark master answers at {master}. Check its host and port, and that it is running.")


def _start(conf: Any, log: IO[bytes]) -> Any:
    from py4j.protocol import Py4JError
    from pyspark import SparkContext
    from pyspark.errors import PySparkException

    try:
        context = SparkContext(conf=conf, gateway=gateway(conf, log))
    except (Py4JError, PySparkException, OSError) as error:
        log.seek(0)
        said = re.findall(r"(?m)^\W*(?:Error|Exception|java\.).*", log.read().decode(errors="replace"))
        cause = cause_of(error) if hasattr(error, "java_exception") or not said else " ".join(said[:2])
        raise InputError(f"Spark did not start on {conf.get('spark.master')}: {cause}") from None
    context.setLogLevel("ERROR")
    return context


def cause_of(error: BaseException) -> str:
    """The line of a Java or PySpark error that says what happened."""
    text = str(getattr(error, "java_exception", error)).strip()
    return re.sub(r"^(?:[\w.$]+(?:Exception|Error): )+", "", text.partition("\n")[0])[:500]


@contextmanager
def overridden(settings: MutableMapping[str, str], changes: Mapping[str, str]) -> Iterator[None]:
    before = {name: settings[name] for name in changes if name in settings}
    settings.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del settings[name]
        settings.update(before)


@contextmanager
def _no_pandas_warning() -> Iterator[None]:
    """Only Arrow data passes between Spark and us."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        yield


@contextmanager
def workers(context: Any) -> Iterator[None]:
    """Tasks that are defined in the block run this very code, on as many threads as a task has cores."""
    environment = dict.fromkeys(_THREADS, context.getConf().get("spark.task.cpus", "1"))
    python = context.pythonExec
    if context.master.startswith("local"):  # The same files, and so the same cache of compiled kernels.
        paths = [str(_PACKAGE.parent), context.environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        context.pythonExec = os.environ.get("PYSPARK_PYTHON", sys.executable)
    else:
        ship(context)
    try:
        with overridden(context.environment, environment), _no_pandas_warning():
            yield
    finally:
        context.pythonExec = python


def ship(context: Any) -> None:
    """Unpack this package where workers look first. Numba cannot cache kernels that stay in a zip file."""
    if any(_ARCHIVE in name for name in context.listArchives):
        return
    path = scratch_folder(context) / _ARCHIVE
    with zipfile.ZipFile(path, "w") as archive:
        for file in [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("reading/platforms/*.toml")]:
            archive.write(file, file.relative_to(_PACKAGE))
    context.addArchive(f"{path.as_uri()}#{_PACKAGE.name}")


def watched(context: Any, stage: str, action: Callable[[], T], job: Job) -> T:
    """Run Spark jobs, reporting the share of their tasks that is done. They end if `job` is cancelled."""
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    group = f"basketlens-{token_hex(8)}"

    def run() -> T:
        context.setJobGroup(group, stage, interruptOnCancel=True)
        return action()

    job.report(stage)
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(run)
        try:
            while not wait([future], _POLL_SECONDS).done:
                job.report(stage, _share_done(context, group))
        except BaseException:
            while not wait([future], _POLL_SECONDS).done:  # The action may be between two jobs.
                context.cancelJobGroup(group)
            raise
    try:
        return future.result()
    except (Py4JJavaError, PySparkException) as error:
        if missing := re.search(r"ModuleNotFoundError: No module named '(\w+)", str(error)):
            message = (
                f"The executors' Python lacks {missing[1]}. Install basketlens there, or set PYSPARK_PYTHON."
            )
            raise InputError(message) from error
        if "Traceback (most recent call last)" in str(error):  # A fault of ours, not of the data or cluster.
            raise
        raise InputError(f"Spark failed: {cause_of(error)}") from error


def _share_done(context: Any, group: str) -> float:
    tracker = context.statusTracker()
    jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(group)))
    stages = [info for job in jobs for info in map(tracker.getStageInfo, job.stageIds) if info]
    begun = [info for info in stages if info.numActiveTasks or info.numCompletedTasks]
    return min(
        sum(info.numCompletedTasks for info in begun) / max(sum(info.numTasks for info in begun), 1), 1
    )


def reduced(rdd: Any, work: Callable[[Any], T], merge: Callable[[T, T], T], stage: str, job: Job) -> T:
    """Run `work` on each element, and merge the results on the executors as far as that pays."""
    safely = verdict_of(lambda one: merge(*one))

    def merged(one: Any, other: Any) -> Any:
        return next((side for side in (one, other) if isinstance(side, VERDICTS)), None) or safely(
            (one, other)
        )

    result = watched(rdd.context, stage, lambda: rdd.map(verdict_of(work)).treeReduce(merged), job)
    if isinstance(result, VERDICTS):
        raise result
    return result


def verdict_of(work: Callable[[Any], T]) -> Callable[[Any], Any]:
    """`work`, but returning a verdict that it raises or is given."""

    def run(value: Any) -> Any:
        try:
            return value if isinstance(value, VERDICTS) else work(value)
        except VERDICTS as verdict:
            return verdict

    return run
