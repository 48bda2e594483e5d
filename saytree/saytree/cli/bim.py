"""`saytree bim`: list a building model's rooms, or write a painting job for some."""

import shlex
from argparse import Namespace
from pathlib import Path

from saytree.cli.terminal import Terminal
from saytree.events import Working
from saytree.options import Options
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import require_extra


def run_bim(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if bool(arguments.room) != bool(arguments.out):
        raise InputError("--room and --out go together; with neither, the rooms are listed")
    require_extra("bim", "Reading a building model")
    from saytree_construction.bim.layout import lay_out
    from saytree_construction.bim.model import Model
    from saytree_construction.bim.report import report_text, room_json, space_json, spaces_table

    model = Model(Path(arguments.ifc), lambda activity, share: terminal.show(Working(activity, share)))
    if not arguments.room:
        nothing = "The model has no rooms (IfcSpace). Export it again with its rooms or spaces included."
        rooms = [space_json(space) for space in model.spaces]
        terminal.output(spaces_table(model.spaces) if rooms else nothing, {"rooms": rooms})
        return 0

    from saytree_construction.bim.job_folder import PLAN_FILE, check_destination, write_job

    folder = Path(arguments.out)
    check_destination(folder)
    named, on_storeys = model.choose(arguments.room)
    layout = lay_out(model, named, with_furniture=not arguments.unfurnished, if_possible=on_storeys)
    terminal.show(Working("Writing the job", None))
    files = write_job(layout, folder)
    next_step = f"Check {folder / PLAN_FILE}, then: saytree run --robot husky --job {shlex.quote(str(folder))}"
    result = {
        "status": "succeeded",
        "message": "; ".join(layout.notes),
        "rooms": [room_json(room) for room in layout.rooms],
        "no_go": list(layout.floor.no_go),
        "out": str(folder),
        "files": files,
    }
    terminal.output(f"{report_text(layout)}\n{next_step}", result)
    return 0
