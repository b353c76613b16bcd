"""Credentials known by their structure or their label, not by a provider's prefix."""

import re
from collections.abc import Iterator

from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.keys import is_placeholder, looks_generated

_ARMOUR = r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
# Between the lines of a key that is quoted, commented out or joined in source code.
_GAP = r"""[\s"'`,>#\\]"""
_LINES = rf"(?:{_GAP}*+(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{{0,200}}+|[A-Za-z0-9+/=]{{16,}}+))++"
_LAST_LINE = rf"""(?:{_GAP}{{1,8}}+[A-Za-z0-9+/=]{{1,15}}+(?=[\r\n"'…]|\.\.\.|$))?"""
_LINES_BACKWARDS = (
    rf"(?:{_GAP}*+[A-Za-z0-9+/=]{{1,15}}+(?![A-Za-z0-9+/=]))?(?:{_GAP}*+[A-Za-z0-9+/=]{{16,}}+)++"
)
_LONGEST_KEY = 16384

_WORDS_FOR_PASSWORD = (
    r"(?i)(?:my|the|db|a|some|new|old|user|admin|root|test|super|strong|secure|proxy)?[_-]?"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[_-]?)?key|string|none|null|true|false|required)"
)
_VARIABLE = (
    r"(?:\$?[<\[{(]+[\w .:-]*[>\]})]*|%\(\w+\)s?|%\w+%|\$[A-Za-z_]+|\$[A-Z][A-Z0-9_]*|[A-Z]+(?:_[A-Z]+)+)$"
    r"|…|\.\.\.|\$[{(]|os\.|process\.env|env[.(:\[]"
    # Where a secret is kept.
    r"|arn:aws|projects/[\w-]+/secrets/|/(?:run|var|etc|home)/"
)
_URL_PASSWORD = (
    r"""://([^\s:/"'<>]{0,128}+):(?![0-9]{1,5}[/?#,])((?:[^\s/"]|/(?!/)){1,256}?)@(?=[\w\[${<])"""
    # People leave `@` and `/` in a password unescaped, so what follows must be a host or hold no more `@`.
    r"""(?=[\w-]{1,64}+[.:][^\s/@"]{1,256}+(?!@)|[^\s@"?,]{1,256}+(?!@))"""
)

_KEY_LABELS = (
    r"(?:api|access|secret|account|private|subscription|license|signing|encryption|master|app)[ _-]?key"
    r"(?:_base)?|(?-i:(?<!PAGE|NEXT|SYNC)(?<!CONTINUATION)_TOKEN)"
    r"|(?:api|access|auth|refresh|session|bot|bearer|secret|private)[ _-]?token|secret"
)
_PASSWORD_LABELS = r"pass(?:word|wd|phrase)|pwd|(?-i:_PASS)"
_LABELLED = (
    rf"(?i)(?:(?P<password>{_PASSWORD_LABELS})|(?P<key>{_KEY_LABELS})|token|[?&](?:key|sig|signature))"
    r"""(?:["'`*]{0,3} {0,3}(?:=>|:=|[:=])|(?P<prose> is:?))(?:\*\*)? {0,3}"""
    r"""(?:(?P<quote>"{3}|["'`])(?P<quoted>(?:\\.|(?!(?P=quote)).){1,4096}+)|(?P<bare>[^\s"'`\\,;]{4,}+))"""
)
# Where the value does not follow its label's `=` or `:` on the same line.
_APART = (
    rf"(?i)(?:(?P<password>{_PASSWORD_LABELS})|{_KEY_LABELS})(?:"
    r"(?P<space> )|>|[`*]{0,2} {0,40}\| {0,40}"  # an option or .netrc; XML; a table
    r"""|["']?[\s,]{1,40}+["']?value["']? ?[:=] ?"""  # a name and a value, as in Kubernetes
    r"|(?: (?:for|of)(?: [\w.-]{1,30}){1,3}?)?(?: is)?\*{0,2}:\*{0,2}\s{0,40}+(?:```\w{0,12}\s{1,8})?"
    r""")["'`]?(?P<value>[^\s"'`\\,;:<>|()\[\]{}]{12,512}+)(?![:(\[])"""
)
# Rules out most prose at one step: "passage", "keyboard", "the key to".
_LABEL_END = re.compile(
    rb"[?&]|(?:pass(?:word|wd|phrase)?|pwd|key|token|secret)(?![a-z]| (?!is|for|of|value)[a-z]{1,11}+,? )"
)
_CURL_LOGIN = r""" (?:-u ?|--user[ =])["']?[\w.@-]{1,128}+:([^\s"']{8,256}+)"""


def _private_keys(text: str) -> Iterator[Hit]:
    """A whole block, or what is left of one whose start or end was cut off."""
    marks = list(compiled(_ARMOUR).finditer(text))
    for index, mark in enumerate(marks):
        start, end = mark.span()
        if mark[1] == "BEGIN":
            following = marks[index + 1] if index + 1 < len(marks) else None
            limit = following.start() if following else len(text)
            if following and following[1] == "END" and limit - end < _LONGEST_KEY:
                body, end = text[end:limit], following.end()
            elif lines := compiled(_LINES + _LAST_LINE).match(text, end, limit):
                body, end = lines[0], lines.end()
            else:
                continue
        elif index and marks[index - 1][1] == "BEGIN" and start - marks[index - 1].end() < _LONGEST_KEY:
            continue
        elif lines := compiled(_LINES_BACKWARDS).match(
            text[marks[index - 1].end() if index else 0 : start][::-1]
        ):
            body, start = lines[0][::-1], start - lines.end()
        else:
            continue
        material = compiled(r"[A-Za-z0-9+/]{16,}").findall(body)
        if any(not is_placeholder(line) for line in material):
            yield Hit("private_key", start, end, "".join(material))


def _tokens(text: str) -> Iterator[Hit]:
    for match in compiled(r"(?<![A-Za-z0-9])eyJ[\w-]{8,}+(?:={0,2}\.[\w-]*+){0,4}").finditer(text):
        token = match[0].rstrip(".")
        parts = token.split(".")
        if len(parts) > 1 and not is_placeholder(parts[-1]):
            signed = len(parts) > 2 and len(parts[-1]) >= 16
            yield Hit("jwt", match.start(), match.start() + len(token), token, signed)


def _chat_bots(text: str) -> Iterator[Hit]:
    shapes = (
        ("telegram_token", r"(?<![0-9])[0-9]{8,12}:AA[\w-]{30,}"),
        ("discord_token", r"(?<![\w-])[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}"),
        ("azure_client_secret", r"(?<![\w~.-])[\w~.-]{3}[0-9]Q~[\w~.-]{31,34}"),
    )
    for kind, shape in shapes:
        for match in compiled(shape).finditer(text):
            if looks_generated(match[0]) and not is_placeholder(match[0]):
                yield Hit(kind, *match.span(), match[0])


def _url_passwords(text: str) -> Iterator[Hit]:
    for match in compiled(_URL_PASSWORD).finditer(text):
        user, password = match.groups()
        if not user.startswith("[") and not _stands_in(password):
            # postgres:postgres and guest:guest are what every tutorial has.
            yield Hit("url_password", *match.span(2), password, password != user)


def _headers(text: str) -> Iterator[Hit]:
    header = r"""(?i)(?:bearer|authorization["']?[:=] ?["']?(?:basic|token)) ([\w~+/-][\w.~+/-]{7,}+=*)"""
    for match in compiled(header).finditer(text):
        token = match[1].rstrip(".")
        labelled = match[0][0] in "aA"
        if (labelled or looks_generated(token)) and not _stands_in(token):
            sure = len(token) >= 20 and looks_generated(token)
            yield Hit("authorization", match.start(1), match.start(1) + len(token), token, sure)


def _near_labels(text: str) -> Iterator[int]:
    """Where a label may start. A search that ignores case would take thirty times as long to find out."""
    lowered, found = text.encode("ascii", "replace").lower(), []
    may_label = _LABEL_END.match
    for word in (b"pass", b"pwd", b"key", b"token", b"secret", b"?sig", b"&sig"):
        place = -1
        while (place := lowered.find(word, place + 1)) >= 0:
            if may_label(lowered, place):
                found.append(place)
    done = 0
    for place in sorted(found):
        yield from range(max(done, place - len("subscription_")), place + 1)
        done = place + 1


def _labelled(text: str) -> Iterator[Hit]:
    position = 0
    for place in _near_labels(text):
        if place < position or not (match := compiled(_LABELLED).match(text, place)):
            continue
        part = "quoted" if match["quote"] else "bare"
        value = match[part]
        if part == "bare":
            value = (value.partition("&")[0] if _in_query(text, match.start()) else value).rstrip(".)]}*")
        # A value that proves to be no credential may hold a label of its own: token="a b", secret=...
        position = max(match.start(part), match.end() - 256)
        if len(value) < 4 or _stands_in(value) or compiled(r"[A-Za-z_.]+(?:[(\[]|://)").match(value):
            continue
        one_word = " " not in value
        if match["password"]:
            has_digit = compiled(r"[0-9]").search(value) and not compiled(r"\d\d?-\d+").fullmatch(value)
            hidden = (part == "quoted" and not match["prose"]) or bool(one_word and has_digit)
            hidden = hidden or (match[0][len(match["password"])] == "=" and "." not in value)
            sure = one_word and len(value) >= 12 and looks_generated(value)
        else:
            hidden = one_word and len(value) >= 12 and looks_generated(value)
            # A bare `token` is as often a cursor as a credential.
            sure = match["key"] is not None and len(value) >= 20
        if hidden:
            start = match.start(part)
            position = max(position, start + len(value))
            yield Hit(
                "password" if match["password"] else "credential", start, start + len(value), value, sure
            )


def _apart(text: str) -> Iterator[Hit]:
    position = 0
    for place in _near_labels(text):
        if place < position or not (match := compiled(_APART).match(text, place)):
            continue
        start, value = match.start("value"), match["value"].rstrip(".*")
        position = start
        # After a mere space, a word is a value only in a command's option or in a .netrc.
        before = text[max(0, match.start() - 80) : match.start()]
        if match["space"] and not compiled(r"(?:--[\w-]*|login \S+\s+)\Z").search(before):
            continue
        if len(value) >= 12 and looks_generated(value) and not _stands_in(value):
            position = match.end()
            kind, shortest = ("password", 12) if match["password"] else ("credential", 20)
            yield Hit(kind, start, start + len(value), value, len(value) >= shortest)


def _curl_logins(text: str) -> Iterator[Hit]:
    for match in compiled(_CURL_LOGIN).finditer(text):
        if looks_generated(match[1]) and not _stands_in(match[1]):
            yield Hit("password", *match.span(1), match[1])


def _in_query(text: str, label: int) -> bool:
    return compiled(r"[?&][\w-]*$").search(text, max(0, label - 32), label + 1) is not None


def _stands_in(value: str) -> bool:
    return (
        is_placeholder(value)
        or compiled(_VARIABLE).match(value) is not None
        or compiled(_WORDS_FOR_PASSWORD).fullmatch(value) is not None
    )


_LAST_WORD = r"(?:pass(?:word|wd|phrase)|pwd|_pass|key|key_base|token|secret)"
_ASSIGNED = r"""(?:[\\"'`* ]*[:=]| is)"""

# Last, so that a key with a known prefix keeps its provider's name.
DETECTORS = (
    Detector((r"PRIVATE KEY",), _private_keys),
    Detector((r"eyJ",), _tokens),
    Detector((r"[0-9]:AA", r"[0-9]Q~", r"\.[\w-]{6}\.[\w-]{4}"), _chat_bots),
    Detector((r"://[^\s/]*:[^\s]*@",), _url_passwords),
    Detector((r"(?i)bearer ", r"(?i)authorization[\\\"':=]"), _headers),
    Detector(
        (
            rf"(?i)pass(?:word|wd|phrase){_ASSIGNED}",
            rf"(?i)(?:pwd|_pass|key|key_base|token|secret){_ASSIGNED}",
            # A name, whose value is under another key.
            rf'(?i){_LAST_WORD}"',
            r"(?i)[?&]sig",
        ),
        _labelled,
    ),
    Detector(
        (
            rf"""(?i){_LAST_WORD}(?:[>|:`*"',\\\x09-\x0d]| [ |\\\r\n]| (?:for|of|is|value))""",
            rf"(?i)(?:--[\w-]*{_LAST_WORD}|login [^\s]+(?:\s|\\+[nrt])+password) ",
        ),
        _apart,
    ),
    Detector((r" -u", r" --user"), _curl_logins),
)
