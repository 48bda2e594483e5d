import re
import runpy
from urllib.parse import urlsplit

import pytest

from docs.pages import PAGES, ROOT, anchors, inline
from saytree.cli import make_parser
from saytree.cli.completion import commands_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
COMMANDS = {command.prog: command for command in commands_of(make_parser())}


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs/make_reference.py"))["reference"]()
    assert (ROOT / "docs/reference.md").read_text("utf-8") == written, "run: python docs/make_reference.py"


def test_every_benchmark_is_listed():
    listed = (ROOT / "docs/benchmarks.md").read_text("utf-8")
    assert [path.name for path in ROOT.glob("benchmarks/*.py") if f"benchmarks/{path.name}" not in listed] == []


@each_page
def test_links_resolve(page):
    def resolves(link):
        target = (page.parent / link.path).resolve() if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors(target))

    links = [urlsplit(each.attrGet("href") or each.attrGet("src")) for each in inline(page, "link_open", "image")]
    assert [link.geturl() for link in links if not link.scheme and not resolves(link)] == []


@each_page
def test_commands_in_the_text_have_the_options_named(page):
    for code in (each.content for each in inline(page, "code_inline")):
        named = [command for name, command in COMMANDS.items() if f"{code} ".startswith(f"{name} ")]
        assert named or not re.match(r"saytree (?!ros( …)?$)[a-z]", code), code
        for command in named:
            assert set(re.findall(r"--[\w-]+", code)) <= command._option_string_actions.keys(), code
