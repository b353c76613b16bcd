"""The manual's examples run, its configs are valid, and its links lead somewhere."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import pytest
import typer
import yaml

from sidecar.cli import COMMANDS, app
from sidecar.config import load

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```(\w+)\n(.*?)^```", re.M | re.S)


def blocks(language):
    return [
        pytest.param(block[2], id=f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}")
        for page in PAGES
        for text in [page.read_text(encoding="utf-8")]
        for block in BLOCK.finditer(text)
        if block[1] == language
    ]


@pytest.mark.parametrize("program", blocks("python"))
def test_an_example_runs(program, tmp_path):
    (tmp_path / "example.py").write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("config", blocks("yaml"))
def test_a_config_is_valid_and_fits_the_published_schema(config, tmp_path):
    (file := tmp_path / "config.yaml").write_text(config, encoding="utf-8")
    load(file)
    jsonschema_rs.validate(json.loads((ROOT / "schemas/config.json").read_text()), yaml.safe_load(config))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(linked) == {page.name for page in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_have_the_options_that_they_are_shown_with(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for name, rest in re.findall(rf"(?<![\w-])sidecar ({'|'.join(COMMANDS)})\b([^`|#\n]*)", text):
        command = typer.main.get_command(app).get_command(None, name)
        command = getattr(command, "commands", {}).get(rest.strip().partition(" ")[0], command)
        options = {word for each in command.params for word in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", rest)) <= options, f"sidecar {name}{rest}"


def test_the_architecture_names_every_part_of_the_package():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = set(re.search(r"^sidecar/\n.*?^```", page, re.M | re.S)[0].replace(",", " ").split())
    parts = {
        f"{path.name}/" if path.is_dir() else path.name
        for folder in ("sidecar", "sidecar/service", "sidecar/stages")
        for path in (ROOT / folder).glob("[a-z]*")
        if (path / "__init__.py").exists() or (path.suffix == ".py" and folder != "sidecar/stages")
    }
    assert parts - named == set()
