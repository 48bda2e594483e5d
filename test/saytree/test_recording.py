from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from saytree import Mission, Options
from saytree.recording import film
from saytree_behavior_lib.errors import InputError


@pytest.fixture(autouse=True)
def _few_small_frames(monkeypatch):
    monkeypatch.setattr(film, "MOST_FRAMES", 4)
    monkeypatch.setattr(film, "OVERSAMPLING", 0.4)


def outcome(goal, **options):
    with Mission(Options(**options)) as mission:
        return replace(mission.run(goal=goal), plan_s=0, run_dir=None)


def test_a_gif_shows_the_robot_move_and_changes_nothing(tmp_path):
    file = tmp_path / "run.GIF"
    assert outcome("near(desk)", record=file) == outcome("near(desk)")
    assert [path.name for path in tmp_path.iterdir()] == ["run.GIF"]
    with Image.open(file) as gif:
        assert 3 <= gif.n_frames <= 4
        first = np.asarray(gif.convert("L"), int)
        gif.seek(gif.n_frames - 1)
        moved = np.abs(np.asarray(gif.convert("L"), int) - first)[40:360, :520] > 50
    assert 0.02 < moved.mean() < 0.5


def test_a_video_shows_the_paint_on_the_wall(tmp_path):
    file = tmp_path / "run.mp4"
    assert outcome("painted(location_1)", robot="husky", record=file).status == "succeeded"
    with av.open(file) as video:
        first, *_, last = (frame.to_ndarray(format="rgb24")[:, :520].astype(int) for frame in video.decode())
    before, after = ((scene[..., 2] - scene[..., 0] > 50).sum() for scene in (first, last))
    assert after > before + 500


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("run.avi", {}, "known: .gif, .mp4"),
        ("no/run.gif", {}, "cannot be written"),
        ("a.gif", {"dry_run": True}, "only"),
    ],
)
def test_a_recording_that_cannot_be_made_is_refused_before_the_run(tmp_path, name, more, cause):
    with pytest.raises(InputError, match=cause):
        Mission(Options(record=tmp_path / name, **more))
