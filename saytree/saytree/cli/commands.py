"""Each command, as calls of the Python API."""

import json
import signal
import statistics
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from saytree.cli.check import check_command, plan_command
from saytree.cli.running import STOP_SIGNALS, log_command, resume_command, run_command
from saytree.cli.terminal import Terminal, exit_status
from saytree.doctor import examine
from saytree.evaluation import Outcome, evaluate, read_cases
from saytree.events import Event, Working
from saytree.mission import Mission
from saytree.options import Options
from saytree.result import Result
from saytree_behavior_lib.errors import InputError, SaytreeError

BAD_INPUT = 2


def dispatch(arguments: Namespace) -> int:
    """Run a command and give the exit status. No error reaches the person as a traceback."""
    command = _COMMANDS[arguments.command]
    terminal = Terminal(as_json=arguments.json)
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in STOP_SIGNALS}
    try:
        return command(arguments, _options(arguments), terminal)
    except KeyboardInterrupt:
        return terminal.result(Result("canceled", "stopped on request"))
    except InputError as error:
        terminal.error(str(error), Result.of_error(error).as_json() if arguments.command != "eval" else None)
        return BAD_INPUT
    except SaytreeError as error:
        return terminal.result(Result.of_error(error))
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


def _eval(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    outcomes: list[Outcome] = []

    def listen(event: Event) -> None:
        if isinstance(event, Working):
            terminal.show(Working("Evaluating", len(outcomes) / len(cases)) if event.activity == "Planning" else event)

    with Mission(options, listen) as mission:
        cases = read_cases(Path(arguments.cases), mission)
        for outcome in evaluate(mission, cases):
            outcomes.append(outcome)
            case, result = outcome.case, outcome.result
            line = f"{outcome.grade or result.status:9} {case.id}: {json.dumps(case.say, ensure_ascii=False)}"
            graded = {"grade": outcome.grade, "why": outcome.why} if outcome.grade else {}
            terminal.output(f"{line} {outcome.why}".rstrip(), {"id": case.id, **result.as_json(), **graded})
    terminal.note(_summary(outcomes))
    return int(all(outcome.result.status == "failed" for outcome in outcomes))


def _summary(outcomes: list[Outcome]) -> str:
    timing = f"median plan {statistics.median(outcome.result.plan_s for outcome in outcomes):.2f} s"
    grades = Counter(outcome.grade for outcome in outcomes if outcome.grade)
    if not grades:
        return f"{len(outcomes)} cases; {timing}"
    return (
        f"{grades['right']}/{grades.total()} right, {grades['wrong']} wrong actions, "
        f"{grades['declined']} needless declines, {grades['failed']} failed; {timing}"
    )


def _ros(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    from saytree.ros.commands import run_ros_command

    return run_ros_command(arguments, options, terminal)


def _console(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    from saytree.cli.console import run_console

    return run_console(arguments, options, terminal)


def _bim(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    from saytree.cli.bim import run_bim

    return run_bim(arguments, terminal)


def _fetch(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    with Mission(options, terminal.show) as mission:
        mission.prepare()
    return terminal.result(Result("succeeded", f"{options.model} is ready"))


def _doctor(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    terminal.show(Working("Checking", None))
    findings = list(examine(options))
    healthy = all(finding.ok for finding in findings)
    lines = [f"{'ok' if finding.ok else 'PROBLEM':8}{finding.name}: {finding.detail}" for finding in findings]
    status = "succeeded" if healthy else "failed"
    terminal.output("\n".join(lines), {"status": status, "checks": [asdict(finding) for finding in findings]})
    return exit_status(status)


_COMMANDS = {
    "run": run_command,
    "resume": resume_command,
    "log": log_command,
    "plan": plan_command,
    "check": check_command,
    "eval": _eval,
    "console": _console,
    "bim": _bim,
    "fetch": _fetch,
    "doctor": _doctor,
    "ros": _ros,
}
