"""The page, driven in Chromium as an operator would."""

import io
import threading

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from console.browsing import INTENTS, JUG, LAMP
from helpers import JOB, WARD
from saytree.runs.history import read_history
from toy_robot import DELIVER, FETCH


def test_a_slip_is_injected_recovered_from_and_found_again_in_the_history(serve, visit, model_server):
    said = "Pick up the soup can"
    model_server.replies[said] = "pick up soup can"
    console = serve(seed=2)
    operator = visit(console.url)
    page = operator.page
    operator.say(said)
    operator.reads("Grasp the soup can")
    expect(operator.node("Lift soup can: idle")).to_be_attached()
    operator.press("Inject slip")
    operator.reads("Injected slip")
    operator.press("Approve")
    operator.reads("Recovering")
    operator.reads("Succeeded")
    truth = console.station.shift.mission.platform.truth()
    assert (truth["held"], truth["faults"]) == ("soup_can", ["slip"])
    expect(page.get_by_role("img", name="Camera picture")).to_be_visible()

    operator.node("Lift soup can: success, failed 1").click()
    details = page.get_by_role("complementary", name="Node details")
    for shown in ("fell out of the gripper", "soup_can", "gripped(object)"):
        expect(details).to_contain_text(shown)

    operator.go_to("History")
    expect(page.get_by_role("heading", name=said)).to_be_visible()
    expect(operator.node("Lift soup can: success")).to_be_attached()
    page.get_by_role("list", name="Events").get_by_text("fell out of the gripper").click()
    expect(operator.node("Lift soup can: failure")).to_be_attached()
    operator.press("Earlier moment")
    expect(operator.node("Lift soup can: running")).to_be_attached()
    page.get_by_role("slider", name="Timeline").press("Home")
    expect(operator.node("Grasp soup can: idle")).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").click()
    assert "Lift(soup_can) failed" in download.value.path().read_text()


def test_a_job_is_amended_in_words_and_by_drawing_a_zone(serve, visit, model_server):
    model_server.replies |= {"Skip the kitchen": "skip(kitchen)", "Skip 2": "skip(2)", "What is left?": "ask(left)"}
    console = serve(job=JOB, pace=0.5)
    operator = visit(console.url)
    page = operator.page
    expect(operator.button("Approve")).to_be_visible()
    operator.say("Skip the kitchen")
    expect(page.get_by_role("img", name="location 4: skipped")).to_be_attached()
    operator.reads("Replaced")
    operator.press("Approve")
    expect(operator.node("Paint location 3: idle")).to_be_attached()
    expect(page.get_by_role("img", name="Way ahead")).to_be_attached()
    operator.press("Pause")
    operator.sees_state("Paused")
    operator.say("Skip 2")
    expect(page.get_by_role("insertion").filter(has_text="+ Paint locations 1, 3, in that order.")).to_be_visible()
    expect(page.get_by_role("img", name="location 2: skipped")).to_be_attached()

    operator.press("Draw no-go zone")
    wall = page.get_by_role("img", name="location 3: to do").bounding_box()
    page.mouse.move(wall["x"], wall["y"] + wall["height"])
    page.mouse.down()
    page.mouse.move(wall["x"] + wall["width"], wall["y"] + wall["height"] + 1.5 * wall["width"])
    page.mouse.up()
    expect(page.get_by_role("img", name="location 3: skipped")).to_be_attached()
    operator.say("What is left?")
    operator.reads("1 wall left: 1.")
    operator.press("Remove zone 1")
    expect(page.get_by_role("img", name="location 3: to do")).to_be_attached()
    operator.press("Stop")
    operator.reads("Stopped")
    assert [request.number for request in read_history(console.station.shift.folder).agenda.open] == [1, 3]


def test_two_viewers_share_a_run_through_a_reload_a_pause_a_stop_and_a_resume(ward_console, robot, visit):
    first = visit(ward_console.url)
    first.say(JUG)
    second = visit(ward_console.url)
    second.press("Approve")
    first.sees_state("Running")
    expect(first.button("Approve")).to_have_count(0)

    first.box.fill("half a thought")
    first.page.reload()
    first.reads(JUG)
    expect(first.node("Drive bed 2: running")).to_be_attached()
    expect(first.box).to_have_value("half a thought")

    first.box.press("Alt+p")
    second.sees_state("Paused")
    assert not robot.is_moving
    second.page.keyboard.press("r")
    expect(first.node("Drive bed 2: running")).to_be_attached()
    first.box.press("Escape")
    second.reads("Stopped")
    expect(second.node("Drive bed 2: halted")).to_be_attached()
    assert not robot.is_moving

    robot.is_held, robot.begun[:] = False, []
    second.go_to("History")
    second.press("Resume run")
    expect(first.button("Approve")).to_be_visible()
    assert robot.begun == []
    first.press("Approve")
    second.reads("Succeeded")
    assert (robot.begun, len(ward_console.station.runs.newest())) == (FETCH + DELIVER, 1)


def test_a_question_is_answered_in_the_conversation(ward_console, robot, visit, model_server):
    model_server.replies["Go to the bed"] = "go to bed"
    operator = visit(ward_console.url)
    operator.say("Go to the bed")
    operator.reads("Which")
    operator.sees_state("Ready")
    operator.say("bed 2")
    expect(operator.button("Approve")).to_be_visible()
    operator.say("yes")
    expect(operator.node("Drive bed 2: running")).to_be_attached()


def test_stop_waits_neither_for_the_model_nor_for_the_button_to_come_up(ward_console, robot, visit, model_server):
    may_answer = threading.Event()
    model_server.replies[LAMP] = lambda: may_answer.wait() and INTENTS[LAMP]
    operator = visit(ward_console.url)
    operator.start(JUG)
    expect(operator.node("Drive bed 2: running")).to_be_attached()
    operator.say(LAMP)
    operator.reads("Reading")
    operator.button("Stop").dispatch_event("pointerdown")  # and the finger stays there
    operator.reads("Stopped")
    assert not robot.is_moving

    operator.say(LAMP)
    operator.sees_state("Planning")
    with operator.page.expect_response("**/stop"):
        operator.press("Stop")
    may_answer.set()
    operator.reads("Withdrawn")
    expect(operator.button("Approve")).to_have_count(0)
    operator.press("Plan again")
    operator.press("Discard")
    operator.reads("Discarded")
    assert robot.begun == ["Drive(bed_2)"]


def test_a_real_robot_takes_a_change_only_once_it_is_approved(serve, robot, visit):
    robot.is_hardware = True
    operator = visit(serve(**WARD).url)
    operator.start(JUG)
    expect(operator.node("Drive bed 2: running")).to_be_attached()
    expect(operator.page.get_by_role("group", name="Faults")).to_have_count(0)
    operator.say(LAMP)
    expect(operator.page.get_by_role("group", name="Changes")).to_contain_text("night light")
    assert "SwitchOn(night_light)" not in robot.begun
    robot.is_held = False
    operator.press("Approve")
    operator.reads("Succeeded")
    assert "SwitchOn(night_light)" in robot.begun


def test_a_lost_connection_shows_and_mends(serve, robot, visit, consoles):
    console = serve(**WARD)
    operator = visit(console.url)
    operator.start(JUG)
    expect(operator.node("Drive bed 2: running")).to_be_attached()
    consoles.close()
    assert not robot.is_moving
    expect(operator.page.get_by_role("alert").filter(has_text="Connection lost")).to_be_visible()
    serve(**WARD, port=console.port)
    operator.sees_state("Ready")
    expect(operator.page.get_by_role("treeitem")).to_have_count(0)


def test_the_scene_draws_the_robot_in_a_sandbox_that_passes_stop_on(serve, visit):
    console = serve(robot="husky")
    page = visit(console.url, with_scene=True).page
    view = page.get_by_title("3D view of the robot")

    def yellow_pixels():
        red, green, blue = np.array(Image.open(io.BytesIO(view.screenshot())).convert("RGB"), int).T
        return ((red > 150) & (green > 130) & (blue < 90)).sum()

    assert any(page.wait_for_timeout(1000) or yellow_pixels() > 500 for _ in range(40))
    assert page.frames[1].evaluate("origin") == "null"
    view.click()
    with page.expect_response("**/stop"):
        page.keyboard.press("Escape")
