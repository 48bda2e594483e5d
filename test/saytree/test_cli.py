import json
import signal
import subprocess
import sys
import time

import pytest

from helpers import JOB, WARD, WARD_OPTIONS, tree_xml

FIELDS = {"status", "message", "model_calls", "plan_s", "robot_s", "recoveries", "steps"}


def test_the_main_job_recovers_from_a_slip_in_physics(cli, model_server):
    said = "Find the mustard bottle and put it on the tray"
    model_server.replies[said] = "find mustard bottle; bring it to tray"
    run = cli("run", said, "--fault", "slip", "--json", *model_server.arguments)
    assert (run.code, run.json["model_calls"], run.json["truth"]["at"]["mustard_bottle"]) == (0, 1, "tray")
    assert run.json["recoveries"] >= 1
    assert run.json.keys() >= FIELDS


def test_without_recovery_a_slip_is_a_failure(cli):
    run = cli("run", "--goal", "holding(soup_can)", "--fault", "slip", "--no-recovery", "--json")
    assert (run.code, run.json["status"], run.json["truth"]["held"]) == (1, "failed", None)


def test_a_tree_that_hides_a_drop_does_not_succeed(cli, tmp_path):
    pick = '<Detection object="soup_can"/><Approach target="soup_can"/><Grasp object="soup_can"/>'
    (tmp_path / "t.xml").write_bytes(
        tree_xml(f'<Sequence>{pick}<ForceSuccess><Lift object="soup_can"/></ForceSuccess></Sequence>')
    )
    assert cli("run", "--tree", tmp_path / "t.xml", "--fault", "slip", "--json").json["status"] == "failed"


@pytest.mark.parametrize("seed", [0, 1])
def test_a_condition_is_sensed_even_if_its_subject_is_out_of_view(cli, model_server, seed):
    said = "If the soup is on the desk, go to the shelf. Otherwise go home."
    model_server.replies[said] = "if soup is on desk: go to shelf; else: go home"
    done = [
        step["behavior"] for step in cli("run", said, "--seed", seed, "--json", *model_server.arguments).json["steps"]
    ]
    assert done[:3] == ["Detection", "IsObjectAt", "Approach"]


def test_piped_lines_amend_a_job_and_a_pause_cannot_hang_it(model_server):
    model_server.replies["skip 1"] = "skip(1)"
    command = [sys.executable, "-m", "saytree", "run", "--job", JOB, "--dry-run", "--json", *model_server.arguments]
    command += ["--say-after", "painted(location_3)", "pause"]
    result = json.loads(
        subprocess.run(command, input="skip 1\r\n\n", capture_output=True, text=True, timeout=120).stdout
    )
    assert (result["status"], "Painted: 2, 3 " in result["message"]) == ("canceled", True)


def test_a_planned_tree_checks_and_runs(cli, tmp_path):
    tree = tmp_path / "plan.xml"
    tree.write_text(cli("plan", "--goal", "at(jug, pharmacy)", *WARD_OPTIONS).out)
    assert cli("check", tree, "--goal", "at(jug, pharmacy)", *WARD_OPTIONS).code == 0
    rejected = cli("check", tree, "--goal", "lit(night_light)", *WARD_OPTIONS)
    assert (rejected.code, "Leave(jug, pharmacy) succeeds" in rejected.out) == (1, True)
    assert "bring the jug to the pharmacy" in cli("run", "--tree", tree, *WARD_OPTIONS).err


@pytest.mark.parametrize(("body", "check", "run"), [("<Chime/>", 1, 1), ("<Sing/>", 3, 3), ("<Chime>", 2, 2)])
def test_a_bad_tree_has_its_exit_status_and_never_runs(cli, tmp_path, body, check, run):
    (tmp_path / "t.xml").write_bytes(tree_xml(body))
    assert cli("check", tmp_path / "t.xml", *WARD_OPTIONS).code == check
    ran = cli("run", "--tree", tmp_path / "t.xml", "--yes", "--json", *WARD_OPTIONS)
    assert (ran.code, ran.json["steps"]) == (run, [])


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["--goal", "holding(ketchup)"], 3, "no object 'ketchup'; known: soup_can"),
        (["--goal", "holding(soup_can"], 2, "column 17"),
        (["--goal", "home()", "--world", "moon"], 2, "no world 'moon'"),
        (["--goal", "home()", "--library", "absent.yaml"], 2, "absent.yaml: cannot be read"),
        (["--goal", "home()", "--robot", "spot"], 2, "no robot 'spot'"),
        (["--goal", "home()", "--fault", "slip"], 2, "physics"),
        (["--goal", "home()", "--pace", "0"], 2, "above 0"),
        (["x" * 1001], 2, "the limit is 1,000"),
        ([" "], 2, "empty"),
        ([], 2, "give an instruction"),
    ],
)
def test_bad_input_is_named(cli, words, code, message):
    run = cli("run", *words, "--dry-run", "--json")
    assert (run.code, run.json["steps"]) == (code, [])
    assert message in run.json["message"]


def test_escape_codes_from_a_file_stay_text(cli, tmp_path):
    (tmp_path / "w.yaml").write_text('entities: {jug: {is: item}}\n"\\e[2J": 1')
    assert "\x1b" not in cli("plan", "--goal", "home()", "--world", tmp_path / "w.yaml").err


def test_eval_grades_each_case(cli, model_server, tmp_path):
    model_server.replies |= {"Take the jug": "take jug", "Take the cat": "take cat"}
    expectations = {"right": "carrying(jug)", "wrong": "near(station)"}
    cases = [{"id": grade, "say": "Take the jug", "expect": expect} for grade, expect in expectations.items()]
    cases += [{"id": "declined", "say": "Take the cat", "expect": "true"}, {"id": None, "say": "Take the jug"}]
    (tmp_path / "c.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, cases)))
    run = cli("eval", tmp_path / "c.jsonl", "--json", *WARD_OPTIONS, *model_server.arguments)
    assert [line.get("grade") for line in run.lines] == [case["id"] for case in cases]
    assert all(line.keys() >= FIELDS for line in run.lines)
    assert run.lines[1]["why"] == "near(station) is not met; it did Drive(bed_2), Take(jug, bed_2)"


def test_eval_does_not_blame_the_model_for_its_server(cli, model_server, tmp_path):
    chatty = "Sure! Here is the command:\n\n```text\ntake jug\n```\nAnything else?"
    model_server.replies |= {"Take the jug": chatty, "Get the jug": (503, {"error": {"message": "overloaded"}})}
    cases = [{"say": "Get the jug"}, {"before": "Get the jug", "say": "Take the jug"}, {"say": "Take the jug"}]
    (tmp_path / "c.jsonl").write_text("\n".join(json.dumps(case | {"expect": "carrying(jug)"}) for case in cases))
    run = cli("eval", tmp_path / "c.jsonl", "--json", *WARD_OPTIONS, *model_server.arguments)
    assert [line["grade"] for line in run.lines] == ["unanswered", "unanswered", "right"]
    assert run.lines[1]["why"].endswith("answered 503: overloaded")
    assert (run.code, "1/1 right" in run.err, "2 of 3 cases are not scored" in run.err) == (1, True, True)


def test_eval_takes_a_kind_in_any_spelling_and_explains_a_json_list(cli, model_server, tmp_path):
    model_server.default = "take jug"
    cases = [{"say": "Take the jug", "kind": kind, "expect": "carrying(jug)"} for kind in ("Plain", " plain", "hard")]
    (path := tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, cases)))
    assert "Plain  2/2 right" in cli("eval", path, *WARD_OPTIONS, *model_server.arguments).err
    path.write_text(json.dumps(cases, indent=2))
    assert "c.jsonl:1: write each case as one JSON object" in cli("eval", path, *WARD_OPTIONS).err


@pytest.mark.parametrize(("given", "missing"), [("library", "world"), ("world", "library")])
def test_a_forgotten_world_or_library_is_named(cli, given, missing):
    run = cli("plan", "--goal", "true", f"--{given}", WARD[given])
    assert (run.code, f"give your own with --{missing} FILE" in run.err) == (2, True)


def test_doctor_names_a_model_that_fails(cli, model_server):
    assert cli("doctor", "--dry-run", *model_server.arguments).code == 0
    model_server.default = (404, {"error": {"message": "no such model"}})
    run = cli("doctor", "--dry-run", *model_server.arguments)
    assert (run.code, "no such model" in run.out) == (1, True)


def test_ctrl_c_stops_the_motion_before_it_exits(tmp_path):
    command = [sys.executable, "-m", "saytree", "run", "--goal", "at(soup_can, tray)", "--pace", "2"]
    command += ["--run-dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "✓ Detection" in line)
        while process.poll() is None and b'"behavior": "Approach"' not in (tmp_path / "journal.jsonl").read_bytes():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert "Approach(soup_can) stopped" in process.stderr.read()
        assert (process.stdout.read().split(":")[0], process.wait()) == ("canceled", 1)


def test_help_loads_nothing_heavy():
    probe = "import sys, saytree.cli; print(sorted({'pydantic', 'rich', 'numpy', 'openai'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-P", "-c", probe], text=True).strip() == "[]"
