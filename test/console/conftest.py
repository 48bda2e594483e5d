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
        chromium = launch(playwright, *fakes, f"--use-file-for-fake-audio-capture={microphone}%noloop")
        context = chromium.new_context(viewport={"width": 1024, "height": 768})
        context.new_page()  # keeps the window, which costs more to open than a tab
        yield context


@pytest.fixture
def consoles():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(model_server, tmp_path, consoles):
    def serve(port=0, token=None, **options):
        options = Options(run_dir=tmp_path / "runs", **model_server.options, **options)
        return consoles.enter_context(serving(options, port=port, token=token))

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
        operators.append(Operator(browser, url, **settings))
        return operators[-1]

    yield visit
    for operator in operators:
        operator.page.close()
    assert [error for operator in operators for error in operator.errors] == []
