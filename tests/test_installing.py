"""The two distributions, and what each tells someone who lacks a package."""

import json
import subprocess
import sys
import tomllib
from importlib.metadata import Distribution, distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sidecar import installing
from tests.support.programs import ROOT

LITE, FULL = (
    tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"] for folder in ("lite", ".")
)
STAND_INS = {"phonenumberslite": "phonenumbers"}


@pytest.mark.parametrize(
    ("name", "origin", "target"),
    [
        (installing.FULL, None, "'verdict-sidecar[mcp]'"),
        (
            installing.FULL,
            {"url": "https://example.com/s.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "'verdict-sidecar[mcp] @ git+https://example.com/s.git@abc'",
        ),
        (
            installing.FULL,
            {"url": "file:///src/s", "dir_info": {"editable": True}},
            "--editable 'file:///src/s[mcp]'",
        ),
        (
            installing.LITE,
            {"url": "file:///src/s/lite", "dir_info": {}},
            "'verdict-sidecar[mcp] @ file:///src/s'",
        ),
    ],
)
def test_the_install_command_goes_back_to_where_we_came_from(tmp_path, monkeypatch, name, origin, target):
    (tmp_path / "METADATA").write_text(f"Name: {name}\n")
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    found = {name: [Distribution.at(tmp_path)]}
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: found.get(name, []))
    assert installing.command("mcp") == f"pip install {target}"


def test_lite_has_the_version_and_the_bounds_of_the_full_distribution():
    assert (LITE["version"], LITE["requires-python"]) == (FULL["version"], FULL["requires-python"])
    others = {Requirement(line).name for line in set(LITE["dependencies"]) - set(FULL["dependencies"])}
    assert others == {*STAND_INS, "opentelemetry-api"}


def closure(lines, extras=("",)):
    for needed in map(Requirement, lines):
        if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in extras):
            yield (name := canonicalize_name(STAND_INS.get(needed.name, needed.name)))
            yield from closure(distribution(name).requires or (), ("", *needed.extras))


ON_LITE = """
import importlib.metadata as metadata, sys
allowed = set(sys.argv[1:])
hidden = {
    module for module, names in metadata.packages_distributions().items()
    if module != "sidecar" and not allowed & {name.lower().replace("_", "-").replace(".", "-") for name in names}
}
sys.modules.update(dict.fromkeys(hidden - set(sys.stdlib_module_names)))
from sidecar import ConfigError, Emitter, Verifier, installing, verify
installing._left_out = lambda module: module.partition(".")[0] in hidden

rules = "secrets", "pii", "tools", "actions", "figures", {"schema": {"schema": {}}}, {"predicate": {"matches": "."}}
event = {"output": "I have cancelled it. You get $40.", "sources": ["$30"], "tools": ["cancel"], "input": "Hi."}
print({result.outcome for rule in rules for result in Verifier(rule).verify(event).stages} & {"error"})
print(verify("pii", on_fail="repair")(lambda: "Your card is 4111 1111 1111 1111.")().count("4111"))
for heavy in [lambda: Verifier("entailment"), lambda: Verifier(judges=["ollama/small"])]:
    try:
        heavy()
    except ConfigError as error:
        print("full distribution" in str(error))
"""


def test_the_rules_need_no_package_beyond_the_few_of_lite_and_the_rest_says_what_to_install():
    packages = set(closure(LITE["dependencies"]))
    assert len(packages) < 30
    done = subprocess.run([sys.executable, "-c", ON_LITE, *packages], capture_output=True, text=True)
    assert done.stdout.split() == ["set()", "0", "True", "True"], done.stderr


def test_the_faststream_integration_needs_only_lite_and_its_extra():
    extra = LITE["optional-dependencies"]["faststream"]
    assert set(extra) < set(FULL["dependencies"])
    script = (
        ON_LITE.partition("from sidecar")[0] + "import sidecar.integrations.faststream as f; f.kafka_broker()"
    )
    packages = set(closure(LITE["dependencies"] + extra))
    done = subprocess.run([sys.executable, "-c", script, *packages], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
