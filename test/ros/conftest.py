from contextlib import closing

import pytest

from ros.ros_types import need_robot_types


@pytest.fixture
def fake(tmp_path):
    need_robot_types()
    from ros.fake_robot import FakeRobot

    with closing(FakeRobot(tmp_path)) as robot:
        yield robot
