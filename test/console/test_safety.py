"""What the console refuses. Every request here goes to a console that the test has started on loopback."""

import asyncio
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect
from websockets import InvalidStatus
from websockets.sync.client import connect

from console.browsing import JUG, LAMP
from helpers import WARD, WARD_OPTIONS
from saytree.console.board import Board
from saytree.console.routes import limits


def permit(console):
    return {"Authorization": f"Bearer {console.made_token}"} if console.made_token else {}


def post(console, path, **body):
    return requests.post(f"{console.url}api/{path}", json=body, headers=permit(console))


def socket_of(console, path="/api/state", **settings):
    return connect(f"ws://127.0.0.1:{console.port}{path}", proxy=None, **settings)


def awaited(console, is_it):
    """The first value on the board that fits."""
    with socket_of(console, additional_headers=permit(console)) as link:
        while True:
            for name, value in json.loads(link.recv(60)).items():
                if is_it(name, value):
                    return value


def is_ready(name, value):
    return (name, value) == ("phase", "ready")


def approve(console, ticket):
    return post(console, "answer", ticket=ticket, verdict="approve").status_code


def ticket_for(console, words):
    awaited(console, is_ready)
    post(console, "say", text=words).raise_for_status()
    awaited(console, is_ready)
    return awaited(console, lambda name, value: name.startswith("chat/") and value.get("ticket"))["ticket"]


def test_other_origins_and_host_names_get_nothing(ward_console):
    url, scene = ward_console.url, awaited(ward_console, lambda name, value: name == "scene")
    strangers = [
        {"Origin": "http://elsewhere.example"},
        {"Origin": f"http://127.0.0.1:{ward_console.port + 1}"},
        {"Host": f"elsewhere.example:{ward_console.port}"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "["},
    ]
    for headers in [*strangers, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]:
        answers = [requests.get(url + path, headers=headers) for path in ("", "api/runs")]
        answers.append(requests.post(f"{url}api/say", json={"text": JUG}, headers=headers))
        assert [answer.status_code for answer in answers] == [403] * 3, headers
    for headers in strangers:
        assert requests.get(url + scene[1:], headers=headers).status_code == 403
    for path, origin in (("/api/state", "null"), ("/scene/guess", "null"), (scene, "http://elsewhere.example")):
        with pytest.raises(InvalidStatus, match="403"):
            socket_of(ward_console, path, origin=origin)
    own = requests.get(url, headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"})
    assert (own.status_code, "frame-ancestors 'none'" in own.headers["Content-Security-Policy"]) == (200, True)


def test_a_token_is_asked_for_and_then_remembered(serve, robot, visit):
    console = serve(**WARD, token="sésame")
    assert requests.post(f"{console.url}api/say", json={"text": JUG}).status_code == 401
    assert requests.get(f"{console.url}api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert requests.get(f"{console.url}api/runs", headers={"Authorization": "Bearer sésame"}).json() == []
    with pytest.raises(InvalidStatus, match="401"):
        socket_of(console)
    operator = visit(f"{console.url}?token=wrong")
    expect(operator.page.get_by_role("alert")).to_have_text("That is not its token.")
    operator.page.get_by_label("Token").fill("sésame")
    operator.press("Sign in")
    operator.sees_state("Ready")
    expect(operator.page).to_have_url(console.url)


def test_a_real_robot_gets_a_new_token_unless_it_is_given_one(serve, robot, tmp_path):
    (file := tmp_path / "robot.yaml").touch()
    console, other = serve(**WARD, robot=file), serve(**WARD, robot=file)
    assert requests.post(f"{console.url}api/say", json={"text": JUG}).status_code == 401
    assert requests.get(other.url, headers=permit(console)).status_code == 401
    with pytest.raises(InvalidStatus, match="401"):
        socket_of(console)
    with requests.Session() as person:
        page = person.get(console.link)
        assert (page.status_code, page.url) == (200, console.url)
        assert "unsafe-eval" not in page.headers["Content-Security-Policy"]
        assert person.post(f"{console.url}api/stop").ok
    given = serve(**WARD, robot=file, token="sesame")
    assert given.link == given.url, "a token that the person chose is never printed"


def test_with_a_token_it_answers_to_addresses_and_its_own_name_only(serve, robot):
    url = f"http://127.0.0.1:{serve(**WARD, token='sesame').port}/api/runs"
    hosts = {"192.0.2.7:8080": 200, socket.gethostname(): 200, "elsewhere.example": 403}
    for host, status in hosts.items():
        assert requests.get(url, headers={"Host": host, "Authorization": "Bearer sesame"}).status_code == status


def test_an_approval_fits_only_the_plan_that_was_shown_and_only_once(ward_console, robot):
    robot.is_held = False
    stale, withdrawn = ticket_for(ward_console, JUG), ticket_for(ward_console, JUG)
    assert approve(ward_console, stale) == 409
    post(ward_console, "stop")
    assert approve(ward_console, withdrawn) == 409
    shown = ticket_for(ward_console, LAMP)
    assert post(ward_console, "say", text="yes", ticket=stale).status_code == 409
    assert (approve(ward_console, ""), robot.begun) == (409, [])
    assert (approve(ward_console, shown), approve(ward_console, shown)) == (200, 409)
    result = awaited(ward_console, lambda name, value: name.startswith("chat/") and value["kind"] == "result")
    assert (result["tone"], robot.begun) == ("succeeded", ["SwitchOn(night_light)"])


def test_a_real_robot_waits_for_its_emergency_stop_and_resumes_only_its_last_run(serve, robot, tmp_path):
    (file := tmp_path / "robot.yaml").touch()
    robot.is_hardware, robot.obstacle = True, "the emergency stop is engaged"
    console = serve(**WARD, robot=file)
    assert (approve(console, ticket_for(console, JUG)), robot.begun) == (409, [])
    robot.obstacle = ""
    for _ in range(2):
        assert approve(console, ticket_for(console, JUG)) == 200
        post(console, "stop")
    awaited(console, is_ready)
    last, earlier = requests.get(f"{console.url}api/runs", headers=permit(console)).json()
    assert (last["can_resume"], earlier["can_resume"]) == (True, False)
    assert post(console, f"runs/{earlier['name']}/resume").status_code == 409
    assert not any(run["can_resume"] for run in serve(**WARD).station.history())


def test_what_is_too_large_or_malformed_is_refused_with_the_reason(ward_console, monkeypatch):
    def refusal(path, **body):
        answer = requests.post(f"{ward_console.url}api/{path}", **body)
        return f"{answer.status_code} {answer.json()['detail']}"

    announced = http.client.HTTPConnection("127.0.0.1", ward_console.port)
    announced.request("POST", "/api/buildings", headers={"Content-Length": str(2**30)})
    assert announced.getresponse().status == 413
    monkeypatch.setitem(limits.MAX_BYTES, "/api/buildings", 1000)
    assert refusal("buildings", data=iter([b"x" * 600] * 2)).startswith("413")
    assert refusal("say", json={"text": "x" * 2**16}).startswith("413")
    assert "the limit is 1,000" in refusal("say", json={"text": "x" * 1001})
    assert refusal("say", json={"text": 3}).startswith("400 body.text")
    assert "no fault 'flood'" in refusal("inject", json={"fault": "flood"})
    assert "belong to a job" in refusal("zones", json={"corners": [[0, 0], [1, 0], [1, 1]]})
    assert "no run '..'" in refusal("runs/%2E%2E/resume")


def test_a_damaged_run_is_listed_with_its_fault(ward_console):
    (folder := ward_console.station.runs.new_folder()).mkdir(parents=True)
    (folder / "journal.jsonl").write_text("{oops\n")
    (run,) = requests.get(f"{ward_console.url}api/runs").json()
    assert (run["status"], "journal.jsonl:1" in run["message"]) == ("unreadable", True)


def test_a_viewer_that_falls_behind_costs_one_value_and_gets_the_newest():
    async def lag():
        board = Board()
        board.post(gone=1, kept=1)
        with board.viewer() as viewer:
            first = await viewer.news(0)
            for count in range(10_000):
                board.post(count=count, kept=1, gone=None)
            return first, await viewer.news(0), await viewer.news(0)

    outcome = []
    # Playwright keeps an event loop running on the main thread.
    (thread := threading.Thread(target=lambda: outcome.extend(asyncio.run(lag())))).start()
    thread.join()
    assert outcome == [{"gone": 1, "kept": 1}, {"count": 9_999, "gone": None}, {}]


@pytest.mark.parametrize(("words", "cause"), [(("--host", "0.0.0.0"), "--token"), (("--token", " "), "empty")])
def test_listening_beyond_loopback_needs_a_token(cli, words, cause):
    refused = cli("console", *words, *WARD_OPTIONS)
    assert (refused.code, cause in refused.err) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_command_opens_one_port_on_loopback_and_ends_on_a_signal(model_server):
    command = [sys.executable, "-m", "saytree", "console", "--port", "0", "--json", *WARD_OPTIONS]
    with subprocess.Popen([*command, *model_server.arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            own = {os.path.realpath(each).rpartition("[")[2][:-1] for each in Path(f"/proc/{process.pid}/fd").iterdir()}
            rows = [row.split() for table in Path("/proc/net").glob("tcp*") for row in table.read_text().splitlines()]
            listening = [row[1] for row in rows if row[3] == "0A" and row[9] in own]
            assert listening == [f"0100007F:{int(url.split(':')[2][:-1]):04X}"]
            assert requests.get(url).ok
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
