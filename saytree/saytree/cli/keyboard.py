"""Lines that are typed, or piped in, while a run goes on."""

import codecs
import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Thread

LONGEST_LINE = 65_536
_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|O?.)")
_ERASE, _ERASE_LINE, _END_OF_INPUT = "\x7f\b", "\x15", "\x04"
_POLL_S = 0.1


class Keyboard:
    def __init__(self, on_line: Callable[[str], None], on_end: Callable[[], None]) -> None:
        """Both are called on the keyboard's own thread."""
        self.line = ""
        """What has been typed since the last Enter."""
        self.is_echoing = True
        self.thread = Thread(target=self._read, name="typed lines", daemon=True)
        self._on_line = on_line
        self._on_end = on_end
        self._is_closed = False
        self._undo = ExitStack()

    def start(self, *, echo: bool) -> None:
        """Without `echo`, keys are taken one by one and it is for the caller to show `line`."""
        if not echo and sys.stdin.isatty():
            with suppress(OSError):
                if os.tcgetpgrp(0) == os.getpgrp():  # a run in the background must leave the terminal alone
                    self._undo.callback(termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0))
                    tty.setcbreak(0, termios.TCSANOW)
                    self.is_echoing = False
        self.thread.start()

    def close(self) -> None:
        self._is_closed = True
        with suppress(termios.error):  # the terminal may have gone
            self._undo.close()

    def _read(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])  # a run in the background must not be suspended
        decode = codecs.getincrementaldecoder("utf-8-sig")("replace").decode
        # Not sys.stdin, whose lock a thread that is still reading would hold at exit.
        with suppress(OSError):
            while not self._is_closed:
                if select.select([0], [], [], _POLL_S)[0] and not self._is_closed:
                    if not (keys := os.read(0, 4096)) or keys == _END_OF_INPUT.encode():
                        break
                    for key in _ESCAPE_SEQUENCE.sub("", decode(keys)):
                        self._press(key)
        if self._is_closed:
            return
        if self.is_echoing:
            self._press("\n")  # a file's last line may lack its newline
        self._on_end()

    def _press(self, key: str) -> None:
        if key in "\r\n":
            text, self.line = self.line.strip(), ""
            if text:
                self._on_line(text)
        elif key in _ERASE:
            self.line = self.line[:-1]
        elif key == _ERASE_LINE:
            self.line = ""
        elif len(self.line) < LONGEST_LINE:
            self.line += key
