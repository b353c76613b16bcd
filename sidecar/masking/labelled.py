"""Credentials that a label names: in an assignment, in a call, in a sentence or above a column."""

from collections.abc import Iterator

from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.labels import SEVERAL, TRIGGERS, Label, labels
from sidecar.masking.shapes import credential, is_code, password
from sidecar.masking.tables import has_heading, in_columns

_QUOTED = r"""(?P<quote>"{3}|["'`])(?P<quoted>(?:\\.|(?!(?P=quote)).){1,4096}+)"""
_BARE = r"""(?P<bare>[^\s"'`\\,;«»“”„\u3000-\ud7ff]{4,}+)"""
# What may stand between a sign and the text that it assigns: `b"..."`, `SecretStr("...")`.
_WRAPPER = (
    r"(?:(?:new )?(?:Secret\w{0,6}|Field|Some|String(?:::from)?|str|bytes|crypt|MD5|SHA2?"
    r"|\[\]byte|Buffer\.from)?\(\s{0,40}+"
    r"(?:default ?= ?)?)?[bruN@]?"
)
_TYPE = (
    r"(?:\??: ?[&A-Za-z](?:[\w.\[\]<>|&'?, ]|\([^()\n]{0,80}+\)){0,48}?"
    r"| (?:string|String|As String)|\[\d*\])"
)
_SIGN = r"""(?:["'`*\]]{0,3} {0,3}(?:=>|:=|[:=])|(?P<prose> is:?))(?:\*\*)? {0,3}"""
_ASSIGNED = (
    rf"""(?:{_TYPE} ?= ?|["'\]]{{0,2}} {{0,40}}+(?:[!=]==?|<-|(?:\?\??|\|\|)?=) {{0,3}}){_WRAPPER}{_QUOTED}""",
    # A fallback, as in `env.PASSWORD || "..."`, and SQL's `PASSWORD '...'`.
    rf"""(?:["')\]]{{0,2}} (?:or|\|\||\?\?|\?:) |(?<=PASSWORD)(?: FOR \S{{1,80}} ?= ?| |\())N?{_QUOTED}""",
    rf"{_SIGN}(?:{_QUOTED}|{_BARE})",
)

_VALUE = (
    r"""(?P<value>(?<=["'`])[!#-&(-_a-~]{8,512}+(?=["'`])"""
    r"""|(?![(\[{])(?:(?![\s"'`\\,;:<>|()\[\]{}])[!-~]|[()\[\]{}](?=[\w!#$%&@^])){8,512}+(?![(\[][ -~]|:\S))"""
)
_OPENING = r"""(?:\*\*)?["'`“„«「]? ?"""
# The value must look like a credential here, since other things may stand in the same place.
_APART = (
    r"(?:>|:-|[`*]{0,2} {0,40}\| {0,40}"  # XML; the shell's fallback; a row of a table
    r"""|["']?[\s,]{1,40}+["']?value["']? ?[:=] ?"""  # a name and a value, as in Kubernetes
    r"""|["'],[^\n()]{0,60}?\s{0,40}+(?:default|fallback)\w{0,6} ?[:=] ?(?=["'])"""
    r"""|(?P<argument>["'](?:,\s{0,40}+b?(?=["'])|>))"""
    r"""|\(b?(?=["'])"""  # a setter
    r"""|["']? ?[:=] ?\[\s{0,40}+(?=["'])|:\s{1,40}+- """  # the first item of a list
    r"""|" \{[^{}]{0,200}?\sdefault {1,16}= (?=")"""  # a variable of Terraform's
    r"| (?:--body|--value|-b)[ =]"
    r"|(?: is)?\*{0,2}:\*{0,2}(?: [>|]-?)?\s{0,40}+(?:```\w{0,12}\s{1,8})?"
    rf")[\"'`]?{_VALUE}"
)
_NEXT_ITEM = rf"""["'`]?(?:,\s{{0,40}}+|,? and |\s{{1,40}}+- )["'`]?{_VALUE}"""
_CHANGED_TO = rf"""["'`*]{{0,3}} to [*"'`]{{0,3}}{_VALUE}"""
# After a mere space, a word is a value only in a command's option, a .netrc or a directive.
_TAKES_A_VALUE = (
    r"(?:(?:^|\s)--?[\w-]*|login \S+\s+|\b(?:ENV|define|setx?|setenv)(?: -\w+)? [\w./:-]*|^\s*)\Z"
)
# The first of two arguments, an option in a list of them, or an XML element's name; not any item of a list of names.
_NAMES_A_SETTING = r"""(?:\(\s*b?["']|["']--?|(?:name|key)=["'])[\w.-]*\Z"""

# A sentence: the label, a few words, a word that links the two, and the value.
_IS = (
    r"is|was|be|now|reads|remains|es|será|ahora|est|sera|désormais|maintenant|ist|lautet|war|jetzt|nun|é|agora"
    r"|è|sarà|ora|это|теперь|будет"
)
_TO = r"to|from(?= \S{8,512}+ to )|as|a|à|en|por|par|auf|zu|in|para|su|на"
_SENTENCE = (
    rf"(?P<words>(?:[^\n.!?。;]|\.(?=\w| The new one )){{0,64}}?)(?: (?:{_IS}|(?P<to>{_TO})|[—-]):? "
    r"|(?<=[a-z])['’]s |(?<=word), |[:是为為成はをに는은을를로가이]:? ?)"
    rf"(?:\*\*)?\s{{0,4}}(?:```\w{{0,12}}\s{{1,8}})?{_OPENING}{_VALUE}"
)
_CHANGES = (
    r"(?i)set|chang|updat|rotat|cambi|establec|actualiz|modifi|initialis|d[eé]fini|ändert|alter|atualiz|impost"
    r"|измен|смен|сбро|установ"
)
# The sentence is about something else that a credential has.
_NOT_ITS_VALUE = (
    r"(?i)^(?:[\w@]|['’]s \w)|://|\b(?:ids?|names?|named|hash\w*|digest|checksum|fingerprint|salt|file|path|arn|version|prefix"
    r"|policy|ticket|request|reference|link|sent|user(?:name)? *$|login *$|commit|stored|saved|and|but|order|case)\b"
)
_BEFORE_ITS_LABEL = (
    rf"(?<![!-~]){_OPENING}{_VALUE}[\"'`*”»]{{0,3}} (?:as|is|como|comme|als|come) "
    r"(?:(?:the|your|my|a|an|new|temporary|admin|root|database|tu|su|votre|Ihr|sua) ){0,3}\Z"
)
_NO_CREDENTIAL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$|[~.]*/[a-z]+/|[\w/.-]+\.[a-z]{2,4}$|--"


def _find(text: str) -> Iterator[Hit]:
    position = 0
    if found := list(labels(text)):
        yield from in_columns(text, found)
    for label in found:
        if label.start < position:
            continue
        (hit, position), other = _assigned(text, label), None
        if not (hit and hit.sure) and (other := _apart(text, label) or _in_a_sentence(text, label)):
            position = max(position, other.end)
            yield other
        if hit:
            yield hit
        if hit or other:
            for further in _further(text, label, position):
                position = further.end
                yield further


def _further(text: str, label: Label, end: int) -> Iterator[Hit]:
    """The values after a label's first: the rest of a list, or what a password was changed to."""
    several = compiled(SEVERAL).fullmatch(text[label.start : label.end].lower())
    while (match := compiled(_NEXT_ITEM if several else _CHANGED_TO).match(text, end)) and (
        hit := _loose(label, match["value"], match.start("value"))
    ):
        end = hit.end
        yield hit


def _assigned(text: str, label: Label) -> tuple[Hit | None, int]:
    """The hit, and the place from which the next label counts."""
    match = next(filter(None, (compiled(form).match(text, label.end) for form in _ASSIGNED)), None)
    if match is None:
        return None, label.end
    part = "quoted" if match["quote"] else "bare"
    value, start = match[part], match.start(part)
    # A value that proves to be no credential may hold a label of its own: token="a b", secret=...
    position = max(start, match.end() - 256)
    if part == "bare":
        in_query = compiled(r"[?&][\w-]*$").search(text, max(0, label.start - 32), label.start + 1)
        value = (value.partition("&")[0] if in_query else value).rstrip(".)]}*:")
        if text.startswith(":-", label.end):
            value, start = value[1:], start + 1
    if is_code(value) if part == "bare" else compiled(r"[A-Za-z_.]+(?:[(\[]|://)").match(value):
        return None, position
    hit = credential(label.kind, value, start)
    if (
        hit is None
        and label.kind == "password"
        and (label.in_prose or text[label.start : label.end].isupper())
    ):
        has_digit = compiled(r"[0-9]").search(value) and not compiled(r"\d\d?-\d+").fullmatch(value)
        if (
            (part == "quoted" and not match.groupdict().get("prose"))
            or (has_digit and " " not in value)
            or (text[label.end] == "=" and "." not in value)
        ):
            hit = password(value, start)
    return hit, max(position, hit.end) if hit else position


def _apart(text: str, label: Label) -> Hit | None:
    match = compiled(_APART).match(text, label.end)
    before = text[max(0, label.start - 80) : label.start]
    if match is None:
        match = compiled(rf" {_OPENING}{_VALUE}").match(text, label.end)
        if match is None or (label.kind != "password" and not compiled(_TAKES_A_VALUE).search(before)):
            return None
    elif match["argument"] and not compiled(_NAMES_A_SETTING).search(before):
        return None
    return _loose(label, match["value"], match.start("value"))


def _in_a_sentence(text: str, label: Label) -> Hit | None:
    if not label.in_prose:
        return None
    earlier = max(0, label.start - 120)
    if match := compiled(_SENTENCE).match(text, label.end):
        said = compiled(r"[.!?]\s|\n").split(text[earlier : match.end() + 24])
        if not compiled(_NOT_ITS_VALUE).search(match["words"]) and (
            not match["to"] or compiled(_CHANGES).search(" ".join(said[-2:]))
        ):
            return _loose(label, match["value"], match.start("value"))
    elif label.kind == "password" and (
        match := compiled(_BEFORE_ITS_LABEL).search(text, earlier, label.start)
    ):
        return _loose(label, match["value"], match.start("value"))
    return None


def _loose(label: Label, value: str, start: int) -> Hit | None:
    value = value.rstrip(".*")
    if is_code(value) or compiled(_NO_CREDENTIAL).match(value):
        return None
    return credential(label.kind, value, start)


DETECTORS = (Detector(TRIGGERS, _find, has_heading),)
