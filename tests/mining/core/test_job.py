import threading

import pytest

from mining.core.job import WORKERS, Cancelled, Job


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

    long = threading.Thread(target=Job().map, args=("Long", step, range(1000 * WORKERS)))
    long.start()
    under_way.wait()
    done_before = Job().run("Short", lambda: len(done))
    short_done.set()
    long.join()
    assert done_before < 500 * WORKERS
