from typing import get_args

import pytest
from typer.testing import CliRunner

from sidecar import Verifier
from sidecar.cli import app
from sidecar.cli.init import Ready
from sidecar.config import build, load
from sidecar.errors import InputError


@pytest.mark.parametrize("kind", get_args(Ready))
def test_it_writes_a_config_that_loads(tmp_path, kind):
    assert CliRunner().invoke(app, ["init", kind, "--config", str(tmp_path / "c.yaml")]).exit_code == 0
    assert load(tmp_path / "c.yaml").chains


def test_by_default_it_writes_the_default_chain_and_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Wrote sidecar.yaml" in CliRunner().invoke(app, ["init"]).output
    assert isinstance(CliRunner().invoke(app, ["init", "tool-agent"]).exception, InputError)
    verifier = Verifier(config=tmp_path / "sidecar.yaml")
    written = [stage.kind for stage in verifier.config.chains["default"].stages]
    assert written == build.default_stages(verifier.resources)
