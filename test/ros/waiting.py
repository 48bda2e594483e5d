import time

PATIENCE_S = 90
"""Only a test that fails waits this long."""


def eventually(is_so, meanwhile=lambda: time.sleep(0.01)):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := is_so()):
        assert time.monotonic() < deadline, "it never came to be so"
        meanwhile()
    return found
