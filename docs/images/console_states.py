"""Takes a screenshot of each state of the console, at the size of a desktop and of a tablet.

    python docs/images/console_states.py [--out build/console] [--only desktop|tablet] [--readme]

It drives both simulated robots in Chromium, with the tests' scripted model. --readme also replaces console.png.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from shapely import box

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "test"))

from console.browsing import Operator, launch  # noqa: E402
from construction.ifc_models import Storey  # noqa: E402
from helpers import JOB, ModelServer  # noqa: E402
from saytree import Options  # noqa: E402
from saytree.console.server import serving  # noqa: E402

SCREENS = {
    "desktop": {"viewport": {"width": 1440, "height": 900}},
    "tablet": {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True},
}
BRING = "Put the soup can on the tray"
REPLIES = {BRING: "bring soup can to tray", "Skip location 2": "skip(2)", "What is left?": "ask(left)"}
ROOMS = {"Living room": box(0, 0, 6, 4.5), "Kitchen": box(6.2, 0, 10, 4.5), "Bedroom": box(0, 4.7, 4.5, 8.5)}
DRAWING_MS = 2500
"""Without a graphics card, the 3D view takes this long to catch up."""


class Sitter(Operator):
    def __init__(self, context, url: str, prefix: Path) -> None:
        super().__init__(context, url, with_scene=True)
        self.prefix = prefix

    def shot(self, name: str, wait_ms: int = DRAWING_MS) -> None:
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(wait_ms)
        self.page.screenshot(path=(path := f"{self.prefix}-{name}.png"))
        print(path, flush=True)


def fetching(sitter: Sitter) -> None:
    sitter.sees_state("Ready")
    sitter.shot("01-ready", 4 * DRAWING_MS)
    sitter.say(BRING)
    expect(sitter.button("Approve")).to_be_visible()
    sitter.shot("02-plan", 500)
    sitter.press("Inject slip")
    sitter.press("Approve")
    sitter.reads("Recovering: Grasp")
    sitter.shot("03-recovering", 0)
    sitter.press("Pause")
    sitter.sees_state("Paused")
    sitter.node("failed 1×").dispatch_event("click")  # noqa: RUF001
    sitter.shot("04-paused-on-a-node")
    sitter.press("Close details")
    sitter.press("Resume")
    sitter.reads("Succeeded")
    sitter.shot("05-succeeded")
    sitter.go_to("History")
    sitter.page.get_by_role("list", name="Events").get_by_text("fell out").click()
    sitter.shot("06-history", 500)


def painting(sitter: Sitter, model: Path) -> None:
    page = sitter.page
    expect(sitter.button("Approve")).to_be_visible()
    sitter.shot("07-job", 4 * DRAWING_MS)
    sitter.press("Approve")
    sitter.say("Skip location 2")
    expect(page.get_by_role("img", name="location 1: painted")).to_be_attached()
    sitter.press("Inject worker")
    sitter.say("What is left?")
    expect(page.get_by_role("img", name="Worker")).to_be_attached()
    sitter.press("Draw no-go zone")
    plan = page.get_by_role("group", name="Map").bounding_box()
    for across, down in ((0.68, 0.3), (0.76, 0.42)):
        page.mouse.click(plan["x"] + across * plan["width"], plan["y"] + down * plan["height"])
    expect(sitter.button("Remove zone 1")).to_be_visible()
    sitter.shot("08-job-amended", 0)
    sitter.press("Stop")
    sitter.sees_state("Ready")
    sitter.shot("09-stopped")
    sitter.go_to("New job")
    page.get_by_label("IFC file").set_input_files(model)
    page.get_by_role("checkbox", name="Kitchen").check()
    sitter.shot("10-new-job", 500)
    sitter.go_to("Operate")


def flat(folder: Path) -> Path:
    storey = Storey()
    for number, (name, outline) in enumerate(ROOMS.items(), 101):
        storey.room(str(number), outline, name)
    return storey.save(folder)


def sit(context, prefix: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as scripted:
        os.environ["SAYTREE_CACHE"] = scratch
        scripted.replies |= REPLIES
        common = {"run_dir": Path(scratch, "runs"), "pace": 3, "seed": 2, **scripted.options}
        with serving(Options(**common)) as console:
            fetching(sitter := Sitter(context, console.url, prefix))
            sitter.page.close()
        with serving(Options(job=JOB, **common), token="sesame") as console:
            (sitter := Sitter(context, console.url, prefix)).shot("00-sign-in", 0)
            sitter.page.get_by_label("Token").fill("sesame")
            sitter.press("Sign in")
            painting(sitter, flat(Path(scratch)))
        sitter.sees_state("Disconnected")
        sitter.shot("11-disconnected", 0)
        context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("build/console"))
    parser.add_argument("--only", choices=SCREENS)
    parser.add_argument("--readme", action="store_true")
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name in [arguments.only] if arguments.only else SCREENS:
            sit(browser.new_context(**SCREENS[name]), arguments.out / name)
    if arguments.readme:
        shutil.copy(arguments.out / "desktop-03-recovering.png", HERE / "console.png")


if __name__ == "__main__":
    main()
