"""A person at the console's page, and a robot for the ward that moves for as long as a test likes."""

import shutil
import time

import pytest
from playwright.sync_api import expect

from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import Robot
from toy_robot import MOTION_TICKS, Moves, ToyRobot

PATIENCE_MS = 90_000
WITHOUT_A_GRAPHICS_CARD = ("--disable-gpu", "--enable-unsafe-swiftshader")
JUG = "Bring the jug to the station"
LAMP = "Switch on the night light"
INTENTS = {JUG: "bring jug to station", LAMP: "switch on night light"}

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright, *arguments):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    return playwright.chromium.launch(executable_path=chromium, args=[*WITHOUT_A_GRAPHICS_CARD, *arguments])


class Operator:
    """Knows controls only by their roles and names."""

    def __init__(self, context, url, *, with_scene=False):
        self.page = page = context.new_page()
        self.errors = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        if not with_scene:  # WebGL in software costs more than all the rest
            page.route("**/scene/*", lambda route: route.fulfill(body=""))
        page.goto(url)
        self.messages = page.get_by_role("log")
        self.box = page.get_by_role("textbox", name="Instruction")

    def say(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def go_to(self, name):
        self.page.get_by_role("link", name=name).click()

    def node(self, name):
        return self.page.get_by_role("treeitem", name=name)

    def reads(self, text):
        expect(self.messages).to_contain_text(text)

    def sees_state(self, word):
        expect(self.page.get_by_role("status", name="Robot state")).to_have_text(word)

    def start(self, text):
        self.say(text)
        self.press("Approve")


class HeldRobot(ToyRobot):
    """While it is held, a motion ends only by being canceled."""

    def __init__(self):
        super().__init__()
        self.is_held = True
        self.is_hardware = False
        self.obstacle = ""

    def __getattr__(self, capability):
        return getattr(Robot(), capability)

    def advance(self):
        time.sleep(0.01)
        if self.is_held and self.is_moving and not self.motion.is_canceled:
            self.motion.ticks = MOTION_TICKS
        super().advance()

    def open_platform(self, options, domain, *_):
        domain.library.code = dict.fromkeys(domain.library.contracts, Moves)
        return Platform(robot=self, clock=self, is_hardware=self.is_hardware, release=lambda: self.obstacle)
