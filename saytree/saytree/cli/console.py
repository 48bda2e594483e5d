"""`saytree console`: serve the operator's page until a signal ends it."""

import gc
import os
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from threading import Event

from saytree.cli.terminal import Terminal
from saytree.events import Working
from saytree.options import Options
from saytree_behavior_lib.extras import require_extra

PACE = 3.0


def run_console(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    require_extra("console", "The console")
    terminal.show(Working("Starting the robot", None))
    from saytree.console.server import serving

    gc.freeze()  # the web server's and the 3D view's modules, which no collection need walk
    if options.is_simulated and options.pace is None:
        options = replace(options, pace=PACE)
    token = os.environ.get("SAYTREE_TOKEN") if arguments.token is None else arguments.token
    with serving(options, arguments.host, arguments.port, token) as console, suppress(KeyboardInterrupt):
        found = {"status": "succeeded", "message": "", "url": console.link, "token": console.made_token}
        terminal.output(f"The console is at {console.link}", found)
        if console.made_token:
            terminal.note("Whoever has this address can move the robot. SAYTREE_TOKEN sets a lasting token.", "dim")
        terminal.note("Ctrl-C stops the robot and ends the console.", "dim")
        Event().wait()
    return 0
