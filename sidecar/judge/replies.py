"""Reading a judge's reply. Whatever could be read in two ways is an error."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from sidecar.errors import CheckError
from sidecar.events.wire import explain
from sidecar.judge.protocol import Completion
from sidecar.judge.request import ReplyT, Text
from sidecar.judge.shapes import shape

MAX_REPLY_CHARACTERS = 1_000_000
_MAX_OBJECTS = 64

# Most models write <think>. Mistral's write [THINK], and some of Moonshot's use triangles.
_THOUGHT = r"(?i:think|thinking|thought|reasoning)[>\]▷]"
_LANDMARK = re.compile(rf"""[<\[◁](/?){_THOUGHT}|\{{(?=\s*+(?:["']|\w++\s*+:\s*+["'\d]))""")
_THOUGHT_END = re.compile(rf"[<\[◁]/{_THOUGHT}")
_LEXEME = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{}"']""", re.DOTALL)
_LAYOUT = re.compile(r"\\+[nrt]|[\W_]+")
_NAMES = {"true": True, "false": False, "null": None}


class _Object(NamedTuple):
    value: dict[str, Any]
    text: str


def read(
    completion: Completion, reply: type[ReplyT], shown: Iterable[str] = (), one_token: bool = False
) -> ReplyT:
    """`shown` is the untrusted text that the judge saw. Raises `CheckError`."""
    text = _finished(completion, one_token)
    if reply is Text:
        words = _THOUGHT_END.split(text)[-1].strip()
        if not words or re.match(rf"[<\[◁]{_THOUGHT}", words):
            raise _unreadable("holds thoughts and no answer")
        return reply.model_validate({"text": _encodable(words)})
    keys = shape(reply).schema.get("properties", {}).keys()
    objects = [found for found in _objects(text) if keys & found.value.keys()]
    if not objects:
        raise _unreadable("is not the JSON object asked for")
    if any(other.value != objects[0].value for other in objects[1:]):
        raise _unreadable("holds answers that disagree")
    answer = {key: _encodable(value) for key, value in objects[0].value.items() if key in keys}
    if any(_quotes(answer, objects[0].text, source) for source in shown):
        raise _unreadable("only repeats the text under test")
    try:
        parsed = reply.model_validate(answer)
    except ValidationError as error:
        raise _unreadable(f"is invalid ({explain(error)})") from None
    if _misread(answer, parsed):
        raise _unreadable("has something else where a number belongs")
    return parsed


def _encodable(value: Any) -> Any:
    """Half of an escaped emoji would make a verdict that cannot be published."""
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_encodable(item) for item in value]
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value


def _unreadable(why: str) -> CheckError:
    return CheckError(f"The judge's reply {why}.", "bad_reply")


def _finished(completion: Completion, one_token: bool) -> str:
    # A stage that asks for one token has all that it asked for when the limit is reached.
    if completion.finish_reason == "length" and not (one_token and completion.text):
        raise _unreadable("was cut off; if the model thinks first, raise the judge's `reasoning_tokens`")
    if completion.finish_reason not in ("stop", "length"):
        raise _unreadable(f"was stopped early ({completion.finish_reason[:40]})")
    if not completion.text or completion.text.isspace():
        raise _unreadable("is empty")
    if len(completion.text) > MAX_REPLY_CHARACTERS:
        raise _unreadable("is too long")
    return completion.text


def _objects(text: str) -> list[_Object]:
    """The objects after the last thought. A tag inside a JSON string is not the end of a thought."""
    found: list[_Object] = []
    thinking, malformed, position, effort = False, False, 0, 0
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark[1] == "/":
            found, thinking, malformed = [], False, False
        elif landmark[0] != "{":
            thinking = True
        elif (effort := effort + 1) > _MAX_OBJECTS:
            raise _unreadable("holds too many JSON objects")
        else:
            try:
                value, position = _object_at(text, landmark.start())
                found.append(_Object(value, text[landmark.start() : position]))
            except (ValueError, SyntaxError, RecursionError, MemoryError):
                # Only the end of a thought excuses it. Finding that out may have crossed the whole text.
                end = _THOUGHT_END.search(text, position)
                malformed, position = True, end.start() if end else len(text)
                effort += _MAX_OBJECTS // 8
    if malformed or thinking:
        raise _unreadable("holds malformed JSON" if malformed else "holds thoughts and no answer")
    return found


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


_JSON = json.JSONDecoder(object_pairs_hook=_unique, strict=False)


def _object_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return _JSON.raw_decode(text, start)
    except json.JSONDecodeError:
        end = _closing_brace(text, start)
    with warnings.catch_warnings(action="ignore"):
        return _literal(ast.parse(text[start:end], mode="eval").body), end


def _closing_brace(text: str, start: int) -> int:
    depth = 0
    for lexeme in _LEXEME.finditer(text, start):
        if lexeme[0] in ('"', "'"):
            break
        depth += (lexeme[0] == "{") - (lexeme[0] == "}")
        if not depth:
            return lexeme.end()
    raise ValueError("the object is not closed")


def _literal(node: ast.expr | None) -> Any:
    """Python's spelling of JSON values, which small models slip into."""
    match node:
        case ast.Dict(keys, values):
            return _unique([(str(_literal(k)), _literal(v)) for k, v in zip(keys, values, strict=True)])
        case ast.List(items):
            return [_literal(item) for item in items]
        case ast.Name(name) if name in _NAMES:
            return _NAMES[name]
        case ast.Constant(str() | int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
    raise ValueError("not a JSON value")


def _quotes(answer: dict[str, Any], written: str, source: str) -> bool:
    """Whether the answer stands in the source, as written or member by member, whatever its layout."""
    named = all(key in source for key in answer)
    if not (named or "{" in source):
        return False
    bare, members = _bare(source), [*_members(answer)]
    return _bare(written) in bare or (
        named and bool(members) and all(_bare(each) in bare for each in members)
    )


def _members(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _members(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _members(item)
    else:
        # 1 and 1.0 are one score.
        yield f"{key}{value:g}" if isinstance(value, float) else f"{key}{'null' if value is None else value}"


def _bare(text: str) -> str:
    return _LAYOUT.sub("", text).lower()


def _misread(raw: Any, parsed: Any) -> bool:
    """Pydantic takes `true` for 1.0, and NaN for a number."""
    if isinstance(parsed, BaseModel):
        parsed = vars(parsed)
    if isinstance(raw, dict) and isinstance(parsed, dict):
        return any(_misread(item, parsed[key]) for key, item in raw.items() if key in parsed)
    if isinstance(raw, list) and isinstance(parsed, list):
        return any(map(_misread, raw, parsed))
    if type(parsed) is float and not math.isfinite(parsed):
        return True
    return type(parsed) in (int, float) and isinstance(raw, bool)
