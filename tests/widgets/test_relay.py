import threading
import time

from pdlearn.widgets._relay import relay


def test_relayed_work_rests_when_stopped_and_ends_when_closed():
    steps, ended = [], threading.Event()

    def work(progress):
        try:
            while True:
                progress(1, 100)
                steps.append(time.sleep(0.005))
        finally:
            ended.set()

    run = relay(work, "waiting")
    assert next(run).result == "waiting"
    count = len(steps)
    assert not ended.wait(0.2) and len(steps) <= count + 1
    run.close()
    assert ended.wait(30)
