"""`eval`, `fetch` and `doctor`: the commands that make sure of a model and an installation."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from saytree.cli.terminal import Terminal, exit_status
from saytree.doctor import examine
from saytree.evaluation import Outcome, evaluate, read_cases
from saytree.events import Event, Working
from saytree.mission import Mission
from saytree.options import Options
from saytree.result import Result
from saytree.scores import report
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.model import ModelError


def eval_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if arguments.run_dir:
        terminal.note("eval keeps no journal, so --run-dir is not used; to keep its results, add --json > FILE")
    outcomes: list[Outcome] = []

    def listen(event: Event) -> None:
        if isinstance(event, Working) and event.activity != "Planning":
            terminal.show(event)
        elif isinstance(event, Working) and terminal.is_watched:
            terminal.show(Working("Evaluating", len(outcomes) / len(cases)))

    with Mission(options, listen) as mission:
        cases = read_cases(Path(arguments.cases), mission)
        try:
            mission.prepare()
        except ModelError as error:  # it says nothing of how well the model reads, so it gets no score
            terminal.error(str(error), None)
            return 1
        for outcome in evaluate(mission, cases):
            outcomes.append(outcome)
            case, result = outcome.case, outcome.result
            line = f"{outcome.grade or result.status:10} {case.id}: {json.dumps(case.say, ensure_ascii=False)}"
            graded = {"grade": outcome.grade, "why": outcome.why} if outcome.grade else {}
            labels = {"id": case.id, "kind": case.kind, "say": case.say, "model": options.model}
            terminal.output(f"{line} {outcome.why}".rstrip(), labels | result.as_json() | graded)
    for line in report(outcomes):
        terminal.note(line)
    is_whole = all(outcome.grade != "unanswered" for outcome in outcomes)
    return int(not is_whole or all(outcome.result.status == "failed" for outcome in outcomes))


def fetch_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    with Mission(options, terminal.show) as mission:
        mission.prepare()
    if ModelChoice.parse(options.model, options.base_url).local:
        from saytree_llm_planner.local.fetch import fetch_embedder

        fetch_embedder(lambda *progress: terminal.show(Working(*progress)))
    return terminal.result(Result("succeeded", f"{options.model} is ready"))


def doctor_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    terminal.show(Working("Checking", None))
    findings = list(examine(options))
    healthy = all(finding.ok for finding in findings)
    lines = [f"{'ok' if finding.ok else 'PROBLEM':8}{finding.name}: {finding.detail}" for finding in findings]
    status = "succeeded" if healthy else "failed"
    terminal.output("\n".join(lines), {"status": status, "checks": [asdict(finding) for finding in findings]})
    return exit_status(status)
