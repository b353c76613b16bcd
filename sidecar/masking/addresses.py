"""Email and IP addresses."""

import ipaddress
from collections.abc import Iterator
from functools import partial

from sidecar.masking.hits import Detector, Hit, compiled

# Alphabets that put spaces between words. In Chinese, an address would swallow the sentence around it.
_LETTERS = "A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f\u1e00-\u1eff"
_LOCAL_BACKWARDS = rf"[{_LETTERS}_%+-](?:[{_LETTERS}_%+-]|[.'](?=[{_LETTERS}_])){{0,127}}"
_DOMAIN = (
    rf"@(?![0-9]+\.[0-9])(?:[{_LETTERS}][{_LETTERS}-]{{0,62}}+\.){{1,8}}"
    rf"(xn--[a-z0-9]+|(?:(?![0-9])[{_LETTERS}]){{2,24}}+)"
)
# None is a top-level domain.
_FILE_TYPES = (
    r"(?i)png|jpe?g|gif|svg|webp|avif|ico|pdf|css|[jt]sx?|json|ya?ml|txt|html?|tgz|gz|tar|service|socket"
)
_MATRIX_PRODUCT = (
    r"@(?:(?:self|np|jnp|torch|tf)\.(?!com\b|org\b|net\b|edu\b|gov\b)|[\w.]{1,80}+(?<!\.com|\.org|\.net)\()"
)
# No one reads the mail that goes to these. They are masked, and are no finding.
_NOBODYS = (
    r"(?:[\w.+-]*[._+-])?(?:no[._-]?reply|do[._-]?not[._-]?reply|mailer-daemon|bounces?|bot)(?:[._+-][\w.+-]*)?@"
    r"|(?:(?:post|host|web)master|notifications?|alerts?|newsletter|ci|builds?|jenkins|(?:github-)?actions?"
    r"|dependabot|renovate|automation|daemon|nobody|root)@"
    r"|.*[@.](?:noreply\.[\w.]+|gserviceaccount\.com|calendar\.google\.com|openssh\.com|libssh\.org)$"
    r"|(?:user(?:name)?|you|your[\w.-]*|name|e-?mail|someone|foo|usuario|utilisateur|benutzer|tu|correo)"
    r"@(?:example|domain|your[\w-]*|ejemplo|exemple|beispiel|exemplo|esempio|dominio)\.\w+$"
)
_LOGIN = r"(?:://[^\s/]*|\b(?:ssh|scp|sftp|rsync) (?:-\w (?:\S+ )?)*)$"

# Each begins with a character class, and looks behind after it, so that the search skips ahead.
_IPV4 = r"[0-9](?<![\w.].)[0-9]{0,2}(?:\.[0-9]{1,3}){3}(?!\w|\.[0-9])"
_IPV6 = r"[0-9A-Fa-f](?<!\w.)(?<![0-9A-Fa-f]:.)[0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){2,7}(?![\w:])"
_NUMBERING = (
    r"(?:(?i:(?:\b|_)(?:v|ver|versions?|release|build|firmware|driver|patch|section|clause|chapter|oid"
    r"""|(?:up|down)(?:grad|dat)(?:e[ds]?|ing)(?: to| from)?)\b(?: is| of| to)?)[\s.:="']{0,6}"""
    r"|[=~<>]=|§ ?|[a-z]{2}-|\b[A-Z][A-Za-z]+/)$"
)
_SOMEONES = (
    r"(?i)(?:client|user|customer|visitor|caller|remote|\bhis|\bher|\btheir|\bmy)(?:'s)?[ _-]?(?:ip|addr)"
    r"|(?:log|sign|connect)\w* (?:in )?from"
)
_OF_VERSIONS = (
    r"(?i)\b(?:(?:up|down)grad|bump|install|pin(?:ned|s)?\b|versi[oó]|vers[aã]o|releas|changelog|actualiz|aktualisier"
    r"|atualiz|aggiorn|chrom(?:e|ium)|firefox|edge \Z|fixed in \Z)|(?-i:Version)|版本|バージョン|ерси[яию]|버전"
)
_OF_NETWORKS = (
    r"(?i)(?<![a-z])(?:ip(?:s|v4)?|addr\w*|adresse|host\w*|servers?|dns|gateway|proxy|firewall|ping|ssh|https?"
    r"|connect\w*|(?:requests?|traffic|came|coming) from|(?:block|allow|resolv)\w*|on|at)(?![a-z])"
)
_AMOUNT = r"\d+(?:\.\d{3}){3}(?:,\d\d?(?![\d.])| ?(?:€|EUR|[Ee]uros?\b))"
_NETWORK = r"(?:(?<=\.0)/(?:[12]\d|8)|(?<=::)/\d\d)(?![\w/])"
_FOR_EXAMPLES = ("192.0.2.", "198.51.100.", "203.0.113.", "2001:db8:")
_RESOLVERS = ("208.67.222.222", "208.67.220.220", "149.112.112.112", "2001:4860:4860:", "2606:4700:4700:")


def _emails(text: str) -> Iterator[Hit]:
    for domain in compiled(_DOMAIN).finditer(text):
        at, end = domain.span()
        local = compiled(_LOCAL_BACKWARDS).match(text[max(0, at - 128) : at][::-1])
        # In a diff, `+@app.route` is a decorator.
        if local is None or not local[0].strip("_%+-") or compiled(_FILE_TYPES).fullmatch(domain[1]):
            continue
        start = at - len(local[0].rstrip("_-") or local[0])
        remote = text[start:at] == "git" or compiled(r":[~/]").match(text, end)
        if not (remote or compiled(_MATRIX_PRODUCT).match(text, at)) and not compiled(_LOGIN).search(
            text, max(0, start - 80), start
        ):
            value = text[start:end].lower()
            yield Hit("email", start, end, value, not compiled(_NOBODYS).match(value))


def _ips(shape: str, text: str) -> Iterator[Hit]:
    for match in compiled(shape).finditer(text):
        written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        try:
            address = ipaddress.ip_address(written)
        except ValueError:
            continue
        start, value = match.start(), str(address)
        if (
            address.is_loopback
            or address.is_unspecified
            or address.is_multicast
            or value.startswith(_RESOLVERS)
        ):
            continue
        # `dead::beef` is a name in a program, and 52.94.76.0/22 is a whole network.
        if written.replace(":", "").isalpha() or compiled(_NETWORK).match(text, start + len(written)):
            continue
        before = text[max(0, start - 40) : start]
        # A private address names no one. Four single digits are a version, a section or a public resolver.
        public = (address.is_global or value.startswith(_FOR_EXAMPLES)) and len(value) > 7
        if compiled(_SOMEONES).search(before) or (public and not compiled(_NUMBERING).search(before)):
            end = start + len(written)
            yield Hit("ip", start, end, value, ":" in value or not _is_version_or_amount(text, start, end))


def _is_version_or_amount(text: str, start: int, end: int) -> bool:
    sentence = compiled(r"[.!?]\s|\n").split(text[max(0, start - 80) : start])[-1]
    if compiled(_SOMEONES).search(sentence) or compiled(r":[0-9]").match(text, end):
        return False
    if compiled(_AMOUNT).match(text, start):
        return True
    if compiled(_OF_NETWORKS).search(sentence):
        return False
    # One address in a hundred begins with two numbers this small, and nearly every version does.
    major, minor, _ = text[start:end].split(".", 2)
    return max(int(major), int(minor)) < 25 or compiled(_OF_VERSIONS).search(sentence) is not None


DETECTORS = (
    Detector((r"@[^\s@]+\.",), _emails),
    Detector((r"\d\.\d+\.\d+\.\d",), partial(_ips, _IPV4)),
    Detector((r"[0-9A-Fa-f]{4}:[0-9A-Fa-f]*:",), partial(_ips, _IPV6)),
)
