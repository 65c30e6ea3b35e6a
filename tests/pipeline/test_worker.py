import threading
import time

from cape_model.pipeline.worker import Worker


def test_jobs_go_before_the_chore_and_only_the_newest_chore_is_done():
    done, gate = [], threading.Event()
    worker = Worker(lambda job: (gate.wait(), done.append(job)), capacity=4)
    worker.put("first")
    worker.when_idle(lambda: done.append("old chore"))
    worker.when_idle(lambda: done.append("chore"))
    worker.put("second")
    gate.set()
    deadline = time.monotonic() + 10
    while len(done) < 3 and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (worker.stop(), done) == ([], ["first", "second", "chore"])
