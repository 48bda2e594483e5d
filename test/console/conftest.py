from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from console.browsing import INTENTS, HeldRobot, Operator, launch
from helpers import WARD
from saytree import Options
from saytree.console.server import serving


@pytest.fixture(scope="package")
def microphone(tmp_path_factory):
    """The WAV file that the browser hears."""
    return tmp_path_factory.mktemp("sound") / "microphone.wav"


@pytest.fixture(scope="package")
def browser(microphone):
    fakes = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    with sync_playwright() as playwright:
        yield launch(playwright, *fakes, f"--use-file-for-fake-audio-capture={microphone}%noloop")


@pytest.fixture
def consoles():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(model_server, tmp_path, consoles):
    def serve(host="127.0.0.1", port=0, token=None, **options):
        options = Options(run_dir=tmp_path / "runs", **model_server.options, **options)
        return consoles.enter_context(serving(options, host, port, token))

    model_server.replies |= INTENTS
    return serve


@pytest.fixture
def robot(monkeypatch):
    monkeypatch.setattr("saytree.mission.open_platform", (robot := HeldRobot()).open_platform)
    return robot


@pytest.fixture
def ward_console(serve, robot):
    return serve(**WARD)


@pytest.fixture
def visit(browser):
    operators = []

    def visit(url, **settings):
        operators.append(Operator(context, url, **settings))
        return operators[-1]

    with browser.new_context(viewport={"width": 1180, "height": 820}) as context:
        yield visit
    assert [error for operator in operators for error in operator.errors] == []
