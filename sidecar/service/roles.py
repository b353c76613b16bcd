"""The roles by name. Each is a function from a `Runtime` to its `Consumer`."""

from collections.abc import Iterable

from sidecar.config import Config
from sidecar.errors import ConfigError

ROLES = {
    "verify": "sidecar.service.verify.worker:role",
    "monitor": "sidecar.service.monitor.worker:role",
    "review": "sidecar.service.review:role",
    "audit": "sidecar.service.audit.worker:role",
}


def chosen(config: Config, names: Iterable[str]) -> tuple[str, ...]:
    """With no names, every role that the config allows."""
    off = {"audit": "there is no `audit` section"} if config.audit is None else {}
    if not config.drift.enabled:
        off["monitor"] = "drift.enabled is false"
    wanted = tuple(dict.fromkeys(names))
    for name in wanted:
        if name not in ROLES:
            raise ConfigError(f"There is no role {name!r}; the roles are {', '.join(ROLES)}.")
        if name in off:
            raise ConfigError(f"The {name} role is off, because {off[name]}.")
    return wanted or tuple(name for name in ROLES if name not in off)
