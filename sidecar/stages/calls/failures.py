"""Whether a call failed, in the shapes that tools use to say so."""

# ruff: noqa: SIM905

import ast
import re
from http import HTTPStatus
from typing import Any

from pydantic_core import from_json

from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.effects import name_words, named, runs_commands
from sidecar.text.deeds import BY_NOUN, BY_VERB, VERB_OF

_EDGE, _SHORT, _DEPTH = 400, 200, 4
_HTTP = "|".join(f"{status.value}\\W+{re.escape(status.phrase)}" for status in HTTPStatus if status >= 400)
_OPENS = re.compile(
    r"""\W*(?:
        (?:tool[ _](?:use|call|execution)?[ _]?|mcp\ |api\ |http\ |internal\ (?:server\ )?)?
        (?:error|err|exception|fatal|failure|failed|panic)\b(?!\W{0,3}(?:0|none|null|false)\b|[ -](?:rate|log|count))
      | (?-i:[\w.]{0,80}[a-zA-Z](?:Error|Exception))\b | traceback\ \(
      | unable\ to | could\ ?n[o']t | can\ ?n?[o']t | (?:permission|access)\ denied | unauthori[sz]ed | forbidden
      | invalid\b | an?\ (?:\w+\ )?(?:error|exception)\ (?:has\ )?occurred | there\ was\ an?\ (?:error|problem)
      | something\ went\ wrong | (?:http\S*|status(?:\ code)?:?)\ [45]\d\d\b | (?:HTTP)
      | (?:erreur|fehler|errore|erro|ошибка)\b | 错误 | エラー
    )""".replace("(?:HTTP)", _HTTP.replace("\\ ", "\\s")),
    re.IGNORECASE | re.VERBOSE,
)
_SAYS = re.compile(
    r"(?<!\b0 )(?<!\bno )\b(failed(?!\W+0)|denied|rejected|declined|refused|timed out|timeout|unavailable"
    r"|not (?:found|allowed|permitted|authori[sz]ed|eligible)|insufficient|does not exist|no such|rate limit"
    r"|limit exceeded|unsuccessful|could not be|cannot be)\b",
    re.IGNORECASE,
)
_TERMS = ("unavailable", "timeout", "cannot be", "not eligible", "rate limit")
"""As often the terms of a success: "Booked. It cannot be moved"."""
_EXIT = re.compile(
    r"(?:exit(?:ed)?(?: with)?(?: non-zero)?[ _]?(?:code|status)|return[ _]?code)\W{0,4}(\d+)", re.IGNORECASE
)
_LAST_LINES = re.compile(
    r"^(?:fatal: |error: |npm (?:ERR!|error)|make(?:\[\d+\])?: \*\*\*|[\w.]{0,80}(?:Error|Exception): )"
    r"|: (?:command not found|No such file or directory|Permission denied)$",
    re.MULTILINE,
)
_CHECK_FAILED = re.compile(
    r"\b[1-9]\d{0,6} (?:tests? )?(?:failed|failing|failures?|errors?)\b|^\W{0,9}FAIL(?:ED|URES?)?\b|BUILD FAIL"
    r"|\b(?:[Ff]ailures|[Ee]rrors|[Ff]ailed)\"?[:=] ?[1-9]|\berror(?: TS\d+|\[E\d+\]):|no tests ran|^not ok\b",
    re.MULTILINE,
)

_ERROR_KEYS = frozenset("error errors exception errormessage errormsg errorcode errortype usererrors".split())
_FAILURE_KEYS = frozenset("failurereason failurecode failuremessage declinecode".split())
_OK_KEYS = frozenset("success ok succeeded successful".split())
_EXIT_KEYS = frozenset("exit exitcode returncode exitstatus".split())
_STATUS_KEYS = frozenset("status statuscode httpstatus httpstatuscode code state outcome type".split())
_INNER_KEYS = frozenset("result response data body metadata output content text message detail".split())
_BAD_STATUS = re.compile(r"(?:\w+_)?(?:error|fail|failed|failure|denied|declined|rejected|timeout)|not_found")


def failed(exchange: Exchange) -> bool:
    """Whether the tool, its span or its result says that the call failed. One with no answer has not."""
    if exchange.is_error:
        return True
    result = exchange.result or ""
    # Most results are records that were read. One that speaks of no error need not be parsed.
    if len(result) > _EDGE and result[0] in "{[" and named(exchange.call.name).changes is False:
        lower = result.lower()
        if not any(word in lower for word in ("error", "exception", "success", "code", '"ok"')):
            return False
    return bool(result) and _is_failure(result, exchange, _DEPTH)


def check_failed(exchange: Exchange) -> bool:
    """For a run of tests or a build, whose exit code a pipe may hide."""
    text = (exchange.result or "")[-4000:].replace("\\n", "\n")
    return failed(exchange) or bool(_CHECK_FAILED.search(text))


def parsed(text: str) -> Any:
    """A result as the JSON or the Python literal that it spells, or else as it is."""
    start = text.lstrip()[:3]
    if not start.startswith(("{", "[")):
        return text
    try:
        if "'" in start and len(text) < 20_000:
            return ast.literal_eval(text.strip())
        return from_json(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def _is_failure(value: Any, exchange: Exchange, depth: int) -> bool:
    if isinstance(value, str):
        value = parsed(value)
    if isinstance(value, str):
        return _text_fails(value, exchange)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, dict) or not depth:
        return False
    fields = {str(key).lower().replace("_", ""): item for key, item in value.items()}
    if any(_is_set(fields[key]) for key in _ERROR_KEYS.intersection(fields)) or fields.get("iserror") is True:
        return True
    for key in _OK_KEYS.intersection(fields):
        if fields[key] in (True, False, "true", "false"):
            return fields[key] in (False, "false")
    for key in _EXIT_KEYS.intersection(fields):
        # An `exit` may also be a motorway's.
        if key != "exit" or runs_commands(exchange.call.name):
            return fields[key] not in (0, "0", None)
    # A record that was read may itself be a failed payment.
    reads = named(exchange.call.name).changes is False
    if not reads and any(_is_set(fields[key]) for key in _FAILURE_KEYS.intersection(fields)):
        return True
    for key in _STATUS_KEYS.intersection(fields):
        status = str(fields[key])[:40].lower()
        if status == "error" or (len(status) == 3 and status.isdigit() and status[0] in "45"):
            return True
        if not reads and _BAD_STATUS.fullmatch(status) and not _was_asked(status, exchange):
            return True
    if reads and len(fields) > 2:
        return False
    inner = fields.keys() if len(fields) == 1 and depth < _DEPTH else _INNER_KEYS.intersection(fields)
    return any(
        _is_failure(fields[key], exchange, depth - 1) and not _was_asked(fields[key], exchange)
        for key in inner
    )


def _is_set(value: Any) -> bool:
    return bool(value) and value not in ("none", "None", "null", "false", "0", "OK", "ok")


def _text_fails(text: str, exchange: Exchange) -> bool:
    head, tail = text[:_EDGE], text[-_EDGE:]
    if code := _EXIT.search(tail) or _EXIT.search(head):
        return int(code[1][:9]) != 0
    if _OPENS.match(head):
        return True
    if len(text) <= _SHORT and "\n" not in text.strip() and (said := _SAYS.search(text)):
        if named(exchange.call.name).changes is False and len(text.split()) > 6:
            return False
        if said[1].lower() in _TERMS and _opens_as_done(text, exchange):
            return False
        return "success" not in text.lower().replace("unsuccess", "") and not _was_asked(said[1], exchange)
    return named(exchange.call.name).changes is not False and bool(_LAST_LINES.search(tail))


def _opens_as_done(text: str, exchange: Exchange) -> bool:
    first, second, *_ = [*re.split(r"\W", text.lower()), ""]
    verb, name = VERB_OF.get(first, ""), exchange.call.name
    index, word = (BY_NOUN, first) if second in ("made", "confirmed", "complete") else (BY_VERB, verb)
    deeds = index.get(word, frozenset())
    # "Blocked" and "locked" are changes too, and tell of none unless the tool is named for them.
    return bool(deeds & named(name).deeds - {"update"} or verb in name_words(name)) and " but " not in text


def _was_asked(said: Any, exchange: Exchange) -> bool:
    """`declined` is success for `decline_invitation`, and a result may repeat the text that was sent."""
    if not isinstance(said, str):
        return False
    asked = f"{exchange.call.name} {as_text(exchange.call.arguments)}".lower()
    said = said.lower()
    if said in ("declined", "rejected", "denied"):
        return said[:-2].removesuffix("i") in asked or "rsvp" in asked
    return said in asked
