"""Running a command. Each is imported only when it is called, so that `saytree ros stop` starts at once."""

import gc
import signal
from argparse import Namespace
from contextlib import suppress
from pkgutil import resolve_name

from saytree.cli.terminal import Terminal
from saytree.controls import STOP_SIGNALS
from saytree.options import Options
from saytree.result import Result
from saytree_behavior_lib.errors import InputError, SaytreeError

BAD_INPUT = 2
_COMMANDS = {
    "run": "saytree.cli.running:run_command",
    "resume": "saytree.cli.running:resume_command",
    "log": "saytree.cli.running:log_command",
    "plan": "saytree.cli.check:plan_command",
    "check": "saytree.cli.check:check_command",
    "eval": "saytree.cli.checkups:eval_command",
    "fetch": "saytree.cli.checkups:fetch_command",
    "doctor": "saytree.cli.checkups:doctor_command",
    "console": "saytree.cli.console:run_console",
    "bim": "saytree.cli.bim:run_bim",
    "ros": "saytree.ros.commands:run_ros_command",
}


def dispatch(arguments: Namespace) -> int:
    """Run a command and give the exit status. No error reaches the person as a traceback."""
    terminal = Terminal(as_json=arguments.json)
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in STOP_SIGNALS}
    try:
        command = resolve_name(_COMMANDS[arguments.command])
        gc.freeze()  # or each full collection would walk the imported modules, for a tenth of a second
        return int(command(arguments, _options(arguments), terminal))
    except KeyboardInterrupt:
        return terminal.result(Result("canceled", "stopped on request"))
    except InputError as error:
        terminal.error(str(error), Result.of_error(error).as_json() if arguments.command != "eval" else None)
        return BAD_INPUT
    except SaytreeError as error:
        return terminal.result(Result.of_error(error))
    except BrokenPipeError:  # the reader of the output, such as `head`, has had enough
        return 1
    except OSError as error:
        with suppress(BrokenPipeError):
            terminal.error(str(error), Result("failed", str(error)).as_json())
        return 1
    finally:
        terminal.clear()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _options(arguments: Namespace) -> Options:
    return Options(
        robot=arguments.robot,
        world=arguments.world,
        library=arguments.library,
        model=arguments.model,
        base_url=arguments.base_url,
        model_timeout_s=arguments.model_timeout,
        quick_start=arguments.command in ("run", "plan") and arguments.planner == "intent" and not arguments.job,
        planner=arguments.planner,
        vision_model=arguments.vision_model,
        vision_base_url=arguments.vision_base_url,
        always_look=arguments.always_look,
        record=arguments.record,
        groot_port=arguments.groot_port,
        groot_force=arguments.groot_force,
        dry_run=arguments.dry_run or arguments.command == "eval",
        seed=arguments.seed,
        faults=tuple(arguments.fault),
        recovery=not arguments.no_recovery,
        pace=arguments.pace,
        job=arguments.job,
        run_dir=arguments.run_dir if arguments.command != "eval" else None,
        approve_amendments=arguments.yes,
    )
