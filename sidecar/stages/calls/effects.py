"""Whether a call changes something, and what kind of thing it does."""

# ruff: noqa: SIM905

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from sidecar.events import Tool, ToolCall
from sidecar.stages.calls.commands import COMMAND_KEYS, command_deeds
from sidecar.text.deeds import BY_NOUN, BY_VERB


class Effect(NamedTuple):
    """What a call does, as far as its tool's name, annotations and arguments show."""

    changes: bool | None
    """None where nothing shows it, as with a script, or a tool named `zendesk`."""
    deeds: frozenset[str] = frozenset()
    """Keys of `DEEDS`. None of them where it may do anything."""
    general: bool = False
    """It runs commands or edits files, so its name says little of what it achieves."""


READS = Effect(False)
_UNKNOWN = Effect(None)

_READ_VERBS = frozenset(
    "get list find search read fetch lookup look query check view show describe retrieve count calculate "
    "calculator compute think grep glob ls cat browse inspect validate verify estimate preview summarize "
    "summarise analyze analyse translate compare track load download wait sleep is has can screenshot "
    "todo todos".split()
)
_READ_NOUNS = frozenset(
    "status details detail info history policy policies faq preview estimate quote eligibility options "
    "availability balance search lookup".split()
)
_ACTING = frozenset("process place make do perform put complete confirm initiate request start".split())
# As often a noun in a name, as in `email_search`, so any other verb in the name comes first.
_ALSO_NOUNS = frozenset(
    "order email mail message text page post contact alert file log record issue label tag bill credit "
    "schedule book commit open".split()
)
_OPERATION_KEYS = ("action", "operation", "method", "command")
_PATH_KEYS = frozenset("path file file_path filepath filename target_file notebook_path patch".split())
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SQL = re.compile(
    r"\s*(?:(select|with|show|explain)|insert|update|delete|drop|alter|create|truncate)\s", re.I
)


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


@lru_cache(maxsize=1024)
def name_words(name: str) -> tuple[str, ...]:
    """`mcp__crm__getOrder` is "get order"."""
    return tuple(word.lower() for word in _WORD.findall(name[:200].rpartition("__")[2]))


def effect(call: ToolCall, tool: Tool | None = None, writes: Sequence[str] | None = None) -> Effect:
    """`writes` comes first, then MCP's annotations, then the words of the name, arguments and description."""
    found = _inferred(call, tool)
    hints = (tool.annotations if tool else None) or {}
    if writes is not None and matches(call.name, writes):
        declared = True
    elif hints.get("readOnlyHint") is True:
        return READS
    else:
        declared = hints.get("readOnlyHint") is False or hints.get("destructiveHint") is True
    if declared:
        return found if command_of(call) else found._replace(changes=True)
    if writes is not None and not found.general:
        # A `send_email` that the list leaves out still bears out "I sent the email".
        return Effect(None, found.deeds) if found.deeds else READS
    return found


def command_of(call: ToolCall) -> str | None:
    """The command line, if the call runs one."""
    arguments = call.arguments
    if not isinstance(arguments, dict) or not runs_commands(call.name):
        return None
    given = next((arguments[key] for key in COMMAND_KEYS if key in arguments), None)
    if isinstance(given, list):
        # As in ["bash", "-lc", "make test"].
        given = given[-1] if given[1:2] in (["-c"], ["-lc"]) else " ".join(map(str, given))
    return given if isinstance(given, str) else None


@lru_cache(maxsize=1024)
def runs_commands(name: str) -> bool:
    shells = {"bash", "shell", "sh", "terminal", "command", "cmd", "exec", "execute", "run", "powershell"}
    return not shells.isdisjoint(name_words(name))


def _inferred(call: ToolCall, tool: Tool | None) -> Effect:
    if (command := command_of(call)) is not None:
        deeds = command_deeds(command)
        return Effect(None, general=True) if deeds is None else Effect(bool(deeds), deeds, True)
    arguments: dict[str, Any] = call.arguments if isinstance(call.arguments, dict) else {}
    statement = arguments.get("sql") or arguments.get("query")
    searches = not {"search", "find"}.isdisjoint(name_words(call.name))
    if isinstance(statement, str) and not searches and (sql := _SQL.match(statement)):
        return READS if sql[1] else Effect(True)
    found = named(call.name)
    if found.changes is not False:
        # One tool for many operations, such as an editor whose `command` is `view`.
        operation = next((arguments[key] for key in _OPERATION_KEYS if key in arguments), None)
        if isinstance(operation, str) and (its := named(operation[:40])).changes is not None:
            http = operation.upper() in ("POST", "PUT", "PATCH")
            found = Effect(True) if http else its._replace(deeds=its.deeds | found.deeds)
    if found.changes is None and tool and tool.description:
        found = named(tool.description[:20].partition(" ")[0].removesuffix("s"))
    if found.changes and ("patch" in name_words(call.name)[1:2] or not _PATH_KEYS.isdisjoint(arguments)):
        return found._replace(general=found.deeds <= {"create", "update", "remove", "delete"})
    return found


@lru_cache(maxsize=256)
def own_verbs(names: tuple[str, ...]) -> frozenset[str]:
    """What may be verbs in the names that no known verb explains: "dim" for `dim_lights`."""
    unknown = (name for name in names if named(name).changes is None and not runs_commands(name))
    return frozenset(word for name in unknown for word in name_words(name) if len(word) > 2)


@lru_cache(maxsize=1024)
def named(name: str) -> Effect:
    """The effect that a name suggests. Its first verb decides: `get_refund` reads, `refund_order` does not."""
    words = name_words(name)
    for place, word in enumerate(words):
        rest = words[place + 1 :]
        if word in _READ_VERBS:
            # `check_in` and `find_and_replace` change something.
            if rest[:1] in (("in",), ("out",)):
                return Effect(True)
            # In `list_add` the first is a noun.
            noun = word == "list" and rest in (("add",), ("remove",), ("delete",), ("create",), ("append",))
            if not noun and rest[:1] not in (("and",), ("or",)):
                return READS
        elif word in _ACTING or (word in BY_VERB and word not in _ALSO_NOUNS):
            if words[-1] in ("plan", "todo", "todos") and words[:-1] in (("update",), ("write",)):
                return READS
            if rest and word in BY_NOUN and word not in ("update", "change") and words[-1] in _READ_NOUNS:
                return READS
            deeds = BY_VERB.get(word, frozenset()).union(*(BY_NOUN.get(noun, ()) for noun in rest[:2]))
            if word in BY_VERB and BY_VERB[word].isdisjoint({"create", "send"}) and word != "apply":
                deeds = BY_VERB[word]
            return Effect(True, deeds)
    if words and words[-1] in _READ_NOUNS:
        return READS
    if words[:1] in (("open",), ("log",)) and {"file", "url", "page", "link"} & {*words}:
        return READS
    verb = next((word for word in (*words[:1], *words[-1:]) if word in BY_VERB), None)
    return Effect(True if verb == words[0] else None, BY_VERB[verb]) if verb else _UNKNOWN
