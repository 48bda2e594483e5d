"""A building model and a spoken sentence, from the browser to the process that works on them."""

import shutil
import subprocess

import pytest
from huggingface_hub import model_info
from playwright.sync_api import expect
from shapely import box

from construction.ifc_models import Storey

MARKUP = "<img src=x onerror=alert(1)>"
WHISPER = "openai/whisper-tiny"


def test_a_room_of_an_uploaded_model_becomes_a_job_and_names_stay_text(serve, visit, model_server, tmp_path):
    storey = Storey()
    storey.room("101", outline := box(0, 0, 3, 3), MARKUP)
    storey.walls(outline)
    storey.room("102", box(5, 0, 8, 3), "Store")
    model_server.default = "paint"
    console = serve(dry_run=True)
    operator = visit(console.url)
    page = operator.page
    operator.go_to("New job")
    page.get_by_label("IFC file").set_input_files({"name": "notes.ifc", "mimeType": "text/plain", "buffer": b"hello"})
    expect(page.get_by_role("status").filter(has_text="notes.ifc: ")).to_be_visible()
    page.get_by_label("IFC file").set_input_files(storey.save(tmp_path))
    page.get_by_role("group", name="Rooms on the plan").locator("path", has_text=MARKUP).click()
    expect(page.get_by_role("checkbox", name=MARKUP)).to_be_checked()
    operator.press("Start job")
    operator.press("Approve")
    operator.reads("Succeeded")
    operator.reads(MARKUP)
    expect(page.get_by_role("img", name="location 1: painted")).to_be_attached()

    operator.say(MARKUP)
    expect(operator.messages.locator(".said + .reply")).to_be_visible()
    operator.go_to("History")
    expect(page.get_by_role("list", name="Events")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    (run,) = console.station.runs.newest()
    assert "&lt;img src=x" in page.request.get(f"{console.url}api/runs/{run['name']}/report").text()


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng to speak")
def test_speech_is_shown_and_not_sent(serve, visit, microphone, monkeypatch):
    try:
        model_info(WHISPER, timeout=30)
    except Exception as error:  # the hub's client and its transport each have their own errors
        pytest.skip(f"needs {WHISPER} from Hugging Face: {error}")
    monkeypatch.setenv("SAYTREE_VOICE_MODEL", WHISPER)
    subprocess.run(["espeak-ng", "-s", "140", "-w", microphone, "Put the mustard bottle on the tray"], check=True)
    operator = visit(serve(dry_run=True).url)
    operator.sees_state("Ready")
    operator.press("Push to talk")
    expect(operator.page.get_by_text("Listening")).to_be_visible()
    operator.page.wait_for_timeout(4000)  # the sentence takes three seconds to play
    operator.press("Push to talk")
    expect(operator.box).not_to_be_empty()
    assert "mustard bottle on the tray" in operator.box.input_value().lower()
    expect(operator.messages).to_have_count(0)
