import threading
import time

from core.models.lock import ModelLock


def test_a_run_waits_for_all_the_steps_of_a_visitor():
    lock, order, holding = ModelLock(), [], threading.Event()

    def run():
        with lock.giving_way():
            with lock:
                holding.set()
                while not lock._people:
                    time.sleep(0.001)
                with lock:
                    order.append("run")
            with lock:
                order.append("run")

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    holding.wait()
    for _ in range(3):
        with lock:
            order.append("visitor")
        time.sleep(0.001)
    thread.join()
    assert order == ["run", "visitor", "visitor", "visitor", "run"]
