from datetime import UTC, datetime

import pytest

from construction.job_files import square_room, write_job
from saytree_behavior_lib.errors import InputError
from saytree_construction.dates import parse_date
from saytree_construction.job import load_job


@pytest.fixture
def holds(tmp_path):
    write_job(tmp_path, square_room("Living_room"), square_room("Kitchen", 5), square_room("Hall", 10))

    def read(text):
        (tmp_path / "Schedule.csv").write_text(text, encoding="utf-8")
        rooms = {room.name: (room.not_before, room.after, room.waits_for) for room in load_job(tmp_path).rooms}
        return {name: hold for name, hold in rooms.items() if any(hold)}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Room,Start,After,Waits for\nKitchen,2027-03-25,Living room,tiling\nHall,,,\n",
        "\ufeffWeek 12\r\n\r\nAREA;Not before;Depends on;Blocked by;Notes\r\nkitchen;25.03.2027;LIVING_ROOM;tiling;,",
        "sep=\t\nafter\troom\twaits_for\tdate\t\nliving room\t Kitchen \ttiling\tThu 25th March 2027\t\n-\tHall\tn/a\n",
    ],
)
def test_one_row_a_room(holds, text):
    assert holds(text) == {"kitchen": (datetime(2027, 3, 25), ("living_room",), ("tiling",))}


def test_a_room_may_be_called_by_its_number_if_no_other_has_it(holds, tmp_path):
    write_job(tmp_path, square_room("Office A-1"), square_room("Store 2", 5), square_room("Office 2", 10))
    assert holds("Room,Waits for\na-1,tiling\n") == {"office_a_1": (None, (), ("tiling",))}
    with pytest.raises(InputError, match="no room '2'"):
        holds("Room,Waits for\n2,tiling\n")


@pytest.mark.parametrize(("name", "cause"), [("shedule.csv", "did you mean"), ("Schedule.xlsx", "save it as")])
def test_a_schedule_is_not_passed_over_for_its_name(tmp_path, name, cause):
    (write_job(tmp_path) / name).write_text("Room,Waits for\nStudy,tiling\n")
    with pytest.raises(InputError, match=f"{cause} schedule.csv"):
        load_job(tmp_path)


def test_work_that_is_marked_done_is_not_waited_for(holds):
    assert holds(
        "Room,Task,Waits for,Status\n"
        "Hall,,tiling,done\n"
        "Kitchen,Paint walls,tiling; wiring,\n"
        "Kitchen,Tiling,,100%\n"
        "Living room,Paint stripping,,\n"
    ) == {"kitchen": (None, (), ("wiring",)), "living_room": (None, (), ("Paint stripping",))}


def test_a_programme_with_other_trades(holds):
    assert holds(
        "ID,Activity,Room,Start,Predecessors,Status\n"
        "1,Plastering,Kitchen,,,Done\n"
        "2,Plastering,Hall,,,80%\n"
        "3,Heating on,,,,\n"
        "4,Painting,Kitchen,,Plastering,\n"
        '5,Painting,Living room,2027-03-25,"3, 4",\n'
        "6,Flooring,Kitchen,,Painting,\n"
        "7,Skirting,Living room,2027-04-01,,\n"
    ) == {
        "living_room": (datetime(2027, 3, 25), ("kitchen",), ("Heating on",)),
        "hall": (None, (), ("Plastering",)),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Room,Start\nHall,03/04/2027\n", "csv:2: '03/04/2027' can be read two ways; write 2027-03-04 or 2027-04-03"),
        ("Room,Start\nHall,2027-02-30\n", "is not a date"),
        ("Room,Start\nHall,46471\n", "is not a date"),
        ("Room,Start\nKitchn,2027-03-25\n", r"csv:2: no room 'Kitchn' \(did you mean Kitchen"),
        ("ID,Room,Start\n1,Hall,\nTotal,,\n", "csv:3: this row names no room"),
        ("Room,After\nHall,Kitchn\n", "no room or task 'Kitchn'"),
        ("Room,After\nHall,Kitchen\nKitchen,Hall\n", "wait for each other: (Hall after Kitchen|Kitchen after Hall)"),
        ("Room,After\nHall,Hall\n", "Hall after Hall"),
        ("Room,Strat\nHall,2027-03-25\n", "no column 'Strat'"),
        ("Room,Start,Date\n", "mean the same"),
        ("Room,After\nHall,Kitchen,Living room\n", "more cells than headings"),
        ("Room,Start,After\nHall,2027-03-2", "cut off"),
        ('Room,Waits for\nHall,"tiling, wir', "cut off"),
        ("", "no header row"),
    ],
)
def test_a_schedule_that_cannot_be_trusted(holds, text, cause):
    with pytest.raises(InputError, match=cause):
        holds(text)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-04 07:30", datetime(2027, 3, 4, 7, 30)),
        ("2027/3/4", datetime(2027, 3, 4)),
        ("3/25/2027 1:30 PM", datetime(2027, 3, 25, 13, 30)),
        ("04/04/2027", datetime(2027, 4, 4)),
        ("4-Mar-27", datetime(2027, 3, 4)),
        ("March 4, 2027", datetime(2027, 3, 4)),
    ],
)
def test_dates(text, moment):
    assert parse_date(text) == moment


def test_a_zone_becomes_local_time():
    assert parse_date("2027-03-04T07:30+02:00").astimezone() == datetime(2027, 3, 4, 5, 30, tzinfo=UTC)
