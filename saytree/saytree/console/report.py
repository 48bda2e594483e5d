"""A run's report: one HTML file that needs nothing else."""

import base64

from lxml import html
from lxml.html import builder as tags

from saytree.cli.text import printable
from saytree.console.past_runs import title_of
from saytree.runs.history import History
from saytree.runs.report import picture, result_of, timeline

_STYLE = """body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
th { text-align: left; padding-right: 2rem; vertical-align: top }
pre { white-space: pre-wrap } img { max-width: 100% }"""


def report(history: History) -> bytes:
    result, title = result_of(history), printable(title_of(history))
    facts = {
        "Result": f"{result.status}: {result.message}".rstrip(": "),
        "Began": history.header["time"][:19].replace("T", " "),
        "Robot": history.header["options"]["robot"],
        "On the robot's clock": f"{result.robot_s:.1f} s",
        "Recoveries": str(result.recoveries),
        "Journal": str(history.folder),
    }
    table = tags.TABLE(*(tags.TR(tags.TH(name), tags.TD(printable(text))) for name, text in facts.items()))
    body = tags.BODY(tags.H1(title), table)
    if drawing := picture(history):
        body.append(tags.IMG(src=f"data:image/svg+xml;base64,{base64.b64encode(drawing).decode()}", alt="Floor plan"))
    body.extend([tags.H2("Timeline"), tags.PRE(printable("\n".join(timeline(history))))])
    head = tags.HEAD(tags.META(charset="utf-8"), tags.TITLE(title), tags.STYLE(_STYLE))
    return html.tostring(tags.HTML(head, body, lang="en"), doctype="<!doctype html>", encoding="utf-8")
