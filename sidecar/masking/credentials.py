"""Credentials known by their structure, not by a provider's prefix or a label."""

from collections.abc import Iterator
from urllib.parse import unquote

from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.shapes import is_code, is_placeholder, looks_generated, stands_in

_ARMOUR = r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
# Between the lines of a key that is quoted, commented out or joined in source code.
_GAP = r"""[\s"'`,>#\\]"""
_LINES = rf"(?:{_GAP}*+(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{{0,200}}+|[A-Za-z0-9+/=]{{16,}}+))++"
_LAST_LINE = rf"""(?:{_GAP}{{1,8}}+[A-Za-z0-9+/=]{{1,15}}+(?=[\r\n"'…]|\.\.\.|$))?"""
_LINES_BACKWARDS = (
    rf"(?:{_GAP}*+[A-Za-z0-9+/=]{{1,15}}+(?![A-Za-z0-9+/=]))?(?:{_GAP}*+[A-Za-z0-9+/=]{{16,}}+)++"
)
_LONGEST_KEY = 16384

_URL_PASSWORD = (
    r"""://([^\s:/"'<>]{0,128}+):(?![0-9]{1,5}[/?#,])((?:[^\s/"]|/(?!/)){1,256}?)@(?=[\w\[${<])"""
    # People leave `@` and `/` in a password unescaped, so what follows must be a host or hold no more `@`.
    r"""(?=[\w-]{1,64}+[.:][^\s/@"]{1,256}+(?!@)|[^\s@"?,]{1,256}+(?!@))"""
)

_COOKIE = (
    r"""(?<![\w.-])(?P<name>[\w.-]{2,64}+)(?:=|["']?: ?|["']\] ?= ?)["']{0,3}"""
    r"(?P<value>(?:[\w%+/|:~-]|\.(?=[\w-])|==?(?=--)){16,}+=*+)(?![\w(\[])"
)
_SESSION_COOKIES = r"JSESSIONID|PHPSESSID|ASP\.NET_SessionId|connect\.sid|sessionid|(?:laravel|_\w+)_session"
_SIGNS_IN = r"(?i)^(?!.*[cx]srf).*(?:sess|sid$|auth|token|jwt|log(?:ged_?)?in|remember|identity)"
_AMONG_COOKIES = r"(?i:cookies?)(?:[^\n]*|\W*\{[^}]*)\Z|curl .* -b [^\n]*\Z"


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
        if not user.startswith("[") and not stands_in(unquote(password)):
            # postgres:postgres and guest:guest are what every tutorial has.
            yield Hit("url_password", *match.span(2), password, password != user)


def _headers(text: str) -> Iterator[Hit]:
    header = (
        r"""(?i)(?:bearer|authorization["']?\]? ?[:=] ?["']?(?:basic|token)) ([\w~+/-][\w.~+/-]{7,}+=*)"""
    )
    for match in compiled(header).finditer(text):
        token = match[1].rstrip(".")
        labelled = match[0][0] in "aA"
        if (labelled or looks_generated(token)) and not stands_in(token):
            sure = len(token) >= 20 and looks_generated(token)
            yield Hit("authorization", match.start(1), match.start(1) + len(token), token, sure)


def _cookies(text: str) -> Iterator[Hit]:
    """Only as a cookie is a session's id a credential: tools and logs are full of `session_id`."""
    # Most texts that speak of cookies are recipes.
    if not compiled(r"""[=:][ "']{0,4}[\w%+/|:~.=-]{16}""").search(text):
        return
    for match in compiled(_COOKIE).finditer(text):
        name, value = match["name"], match["value"]
        before = text[max(0, match.start() - 320) : match.start()].rpartition("\n\n")[2]
        is_cookie = compiled(_SESSION_COOKIES).fullmatch(name) or (
            compiled(_SIGNS_IN).search(name) and compiled(_AMONG_COOKIES).search(before)
        )
        if is_cookie and looks_generated(value) and not stands_in(value) and not is_code(value):
            yield Hit("session_cookie", *match.span("value"), value)


DETECTORS = (
    Detector((r"PRIVATE KEY",), _private_keys, lambda text: bool(compiled(_ARMOUR).search(text))),
    Detector((r"eyJ",), _tokens),
    Detector((r"[0-9]:AA", r"[0-9]Q~", r"\.[\w-]{6}\.[\w-]{4}"), _chat_bots),
    Detector((r"://[^\s/]*:[^\s]*@",), _url_passwords),
    Detector((r"(?i)bearer ", r"(?i)authorization ?[\\\"':=\]]"), _headers),
    Detector((r"(?i)cookie|sess(?:ion)?id|_session|connect\.sid", r" -b "), _cookies),
)
