import subprocess
import sys

import pytest

from sidecar.config import load
from sidecar.errors import ConfigError
from sidecar.kafka import topics
from sidecar.kafka.access import Acl
from sidecar.kafka.consumer import Consumer
from sidecar.service import acls, app
from sidecar.service.role import Needs, Role, Work

NOTES = topics.Topic("notes", "A role's own topic.", "none")


class Noting(Role):
    name = "noting"

    def why_off(self, config):
        return None if config.budgets else "there are no budgets"

    def needs(self, config):
        return Needs(reads={topics.VERDICTS}, writes={NOTES})

    def build(self, parts):
        return Work([Consumer(parts.cluster, self.name, ["verify.verdicts"], None, "at_least_once")])


def test_one_line_gives_a_role_its_topics_its_acls_and_its_consumer(monkeypatch):
    monkeypatch.setitem(app.ROLES, "noting", role := Noting())
    off, on = load({}), load({"budgets": [{"tokens": 1, "per": "day"}]})
    assert role not in app.chosen(off) and "verify.notes" not in app.all_topics(off)
    with pytest.raises(ConfigError, match="The noting role is off, because there are no budgets"):
        app.chosen(off, ["noting"])

    assert role in app.chosen(on) and app.all_topics(on)["verify.notes"] == NOTES
    assert set(acls.needed(on, [role])) == {
        Acl("group", f"{on.kafka.group}.noting", "Read"),
        Acl("topic", "verify.verdicts", "Read"),
        Acl("topic", "verify.notes", "Write"),
        Acl("topic", "verify.notes", "DescribeConfigs"),
    }
    service = app.Service(on, [role])
    assert list(service.consumers) == ["noting"] and service.engine is None


def test_choosing_roles_loads_no_worker():
    code = "import sys, sidecar.service.app; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not [name for name in loaded if name.startswith("sidecar.") and name.endswith(".worker")]
    assert not {"numpy", "litellm", "fastapi"} & set(loaded)
