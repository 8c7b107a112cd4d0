import re
import shlex
import sys
from types import ModuleType

import click
import pytest

from ienet.cli.main import main
from tests.docs.reference import reference
from tests.support.data import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_examples_run(page, database_name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for example in blocks(page, "python"):
        exec(compile(example, page.name, "exec"), vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_options_shown_exist(page):
    for line in "".join(blocks(page, "(?:sh|bash|console|)")).replace("\\\n", "").splitlines():
        if line.startswith("ienet "):
            words, command = shlex.split(line, comments=True)[1:], main
            while isinstance(command, click.Group):
                command = command.get_command(click.Context(command), words.pop(0))
                assert command, line
            options = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= options, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    assert (REPOSITORY / "docs" / "reference.md").read_text(encoding="utf-8") == reference(), "run `make reference`"
