"""Starting and stopping the process that serves a local model."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Timer

from saytree_llm_planner.model import ModelError

MOST_THREADS = 8
_NICENESS = 5
"""A tick and a stop come before a reply."""


def start_server(
    file: Path, key: str, timeout_s: float, *, is_quick: bool = False, **paths: Path
) -> tuple[subprocess.Popen[str], str]:
    """Give `prompts`, the folder of the prompt caches, or for a vision model its `projector`.

    With `is_quick` the weights are used as they lie on disk, which is quick to start and slower to reply.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    settings = {"model": str(file), "key": key, "threads": min(cores, MOST_THREADS), "quick": is_quick}
    settings |= {name: str(path) for name, path in paths.items()}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "saytree_llm_planner.local.server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            process_group=0,
            # Threads that spin while they wait slow to a crawl as soon as anything else wants a core.
            # Huge pages halve the time that the weights take to load.
            env={"GOMP_SPINCOUNT": "1000", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ},
        )
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
        assert process.stdin is not None
        assert process.stdout is not None
        deadline = Timer(timeout_s, process.kill)
        deadline.start()
        address = ""
        try:
            print(json.dumps(settings), file=process.stdin, flush=True)
            address = process.stdout.readline().strip()
        finally:
            deadline.cancel()
            if not address:
                stop_server(process)
        if not address:
            log.seek(0)
            cause = log.readline().strip() or f"it stopped, or took more than {timeout_s:g} s"
            raise ModelError(f"cannot load the model: {cause}", str(file))
    return process, address


def stop_server(process: subprocess.Popen[str]) -> None:
    with process:
        process.kill()
