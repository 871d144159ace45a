import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import mining
from mining.core.job import Cancelled, Job
from mining.core.pool import pool_size
from mining.errors import InputError, TooManyPatterns


def test_results_come_in_the_order_of_the_tasks():
    shares = []
    job = Job(on_progress=lambda _, share: shares.append(share))
    assert job.map("Squaring", lambda x: x * x, range(50)) == [x * x for x in range(50)]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_callback_that_raises_stops_the_workers():
    started = threading.Event()

    def supersede(_stage, _share):
        if started.is_set():
            raise KeyboardInterrupt

    job, ended = Job(on_progress=supersede), threading.Event()

    def work():
        started.set()
        while not job.stop[0]:
            ended.wait(0.001)
        ended.set()

    with pytest.raises(KeyboardInterrupt):
        job.run("Working", work)
    assert ended.wait(30)


def test_a_cancelled_job_gives_no_partial_result():
    job = Job()
    with pytest.raises(Cancelled):
        job.map("Working", lambda task: job.cancel() if task == 3 else task, range(10))


def test_a_short_job_does_not_wait_for_all_of_a_long_one():
    done, under_way, short_done = [], threading.Event(), threading.Event()

    def step(task):
        under_way.set()
        short_done.wait(0.01)
        done.append(task)

    long = threading.Thread(target=Job().map, args=("Long", step, range(1000 * pool_size())))
    long.start()
    under_way.wait()
    done_before = Job().run("Short", lambda: len(done))
    short_done.set()
    long.join()
    assert done_before < 500 * pool_size()


def test_a_job_runs_beside_tasks_that_never_end_and_takes_no_more_than_one_thread():
    taken, over = threading.Barrier(pool_size() + 1), threading.Event()

    def endless(_):
        taken.wait()
        return over.wait(30)

    inside, most = [], []

    def step(task):
        inside.append(task)
        time.sleep(0.002)
        most.append(len(inside))
        inside.remove(task)

    with ThreadPoolExecutor(1) as other:
        runaway = other.submit(Job().map, "Endless", endless, range(pool_size()))
        taken.wait()
        Job().map("Small", step, range(10))
        over.set()
    assert all(runaway.result()) and most == [1] * 10


@pytest.mark.parametrize("error", [InputError("No such column."), TooManyPatterns(2, 10)])
def test_a_failure_stops_the_other_tasks_and_leaves_the_job_usable(error):
    if pool_size() < 2:
        pytest.skip("Tasks cannot run side by side")
    job, started, ended = Job(threads=2), threading.Event(), threading.Event()

    def work(fails):
        if fails:
            started.wait(30)
            raise error
        flag = job.stop
        started.set()
        while not flag[0]:
            ended.wait(0.001)
        ended.set()

    with pytest.raises(type(error)):
        job.map("Working", work, [False, True])
    assert ended.wait(30)
    assert job.run("Working", lambda: job.stop[0]) == 0


def test_a_finished_task_is_let_go_without_the_garbage_collector():
    freed, task = threading.Event(), {"a large file"}
    weakref.finalize(task, freed.set)
    gc.disable()
    try:
        Job().map("Working", len, [task])
        del task
        assert freed.wait(10)
    finally:
        gc.enable()


def test_a_job_reads_a_good_file_after_a_bad_one(tmp_path):
    job, file = Job(), tmp_path / "baskets.csv"
    with pytest.raises(InputError, match="baskets"):
        mining.read_baskets(file, job=job)
    file.write_text("receipt,item\n1,milk\n1,eggs\n2,milk\n")
    assert len(mining.read_baskets(file, job=job)) == 2


def test_cancelling_reaches_a_running_task_of_a_twin():
    job = Job()
    twin = replace(job, budget=5)

    def work():
        threading.Timer(0, job.cancel).start()
        while not twin.stop[0]:
            time.sleep(0.001)

    with pytest.raises(Cancelled):
        twin.run("Working", work)
    with pytest.raises(Cancelled):
        job.report("Working")


def test_a_task_maps_in_place_and_progress_stays_on_the_callers_thread():
    reporters = set()
    job = Job(on_progress=lambda *_: reporters.add(threading.current_thread()))

    def task(_):
        inner = [job, replace(job, budget=5), Job()]
        return {one.run("Inner", threading.current_thread) for one in inner} == {threading.current_thread()}

    assert all(job.map("Outer", task, range(2 * pool_size())))
    assert reporters == {threading.current_thread()}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("threads", value) for value in (0, -1, 1.5, "2", None)),
        *(("budget", value) for value in (0, -5, float("nan"), "many", None)),
        ("on_progress", "yes"),
    ],
)
def test_nonsense_is_refused(field, value):
    with pytest.raises(InputError, match=field) as refusal:
        Job(**{field: value})
    assert refusal.value.option == field
