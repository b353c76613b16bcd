"""What to tell someone who lacks a package: a command that fits the way that they installed us."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from shlex import quote

from sidecar.errors import ConfigError

FULL, LITE = "verdict-sidecar", "verdict-sidecar-lite"


def command(extra: str | None = None) -> str:
    """Installs the full distribution, with an extra, from where the installed one came."""
    from importlib.metadata import distributions

    extras = f"[{extra}]" if extra else ""
    installed = next((found for name in (FULL, LITE) for found in distributions(name=name)), None)
    # Installers record here what they took from a URL or a folder, without its password (PEP 610).
    origin = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    url: str | None = origin.get("url")
    if url is None:
        return f"pip install {quote(FULL + extras)}"
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif installed and installed.name == LITE:
        url = url.removesuffix("/lite").replace("verdict_sidecar_lite-", "verdict_sidecar-")
    if origin.get("dir_info", {}).get("editable"):
        return f"pip install --editable {quote(url + extras)}"
    return f"pip install {quote(f'{FULL}{extras} @ {url}')}"


@contextmanager
def explained(what: str) -> Iterator[None]:
    """On the lite distribution, turns the import error of a package that it leaves out into a `ConfigError`."""
    try:
        yield
    except ModuleNotFoundError as error:
        if not _left_out(error.name or ""):
            raise
        raise ConfigError(
            f"{what} needs {error.name}, which {LITE} leaves out. "
            f"Replace it with the full distribution: pip uninstall {LITE} phonenumberslite && {command()}"
        ) from None


def _left_out(module: str) -> bool:
    from importlib.metadata import distributions

    return (
        not module.startswith("sidecar")
        and any(distributions(name=LITE))
        and not any(distributions(name=FULL))
    )
