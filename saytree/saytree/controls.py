"""Stop, pause and resume. They are flags that the executor reads on every tick, and never wait for the model."""

import signal

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Controls:
    """Plain attributes and no lock, so that any thread or signal handler may set them."""

    def __init__(self) -> None:
        self.stopped = False
        self.paused = False
        self.fault = ""
        """Why the run was stopped, if no person asked for it."""

    def fail(self, reason: str) -> None:
        self.fault = self.fault or reason
        self.stopped = True

    def clear(self) -> None:
        self.stopped = self.paused = False
        self.fault = ""
