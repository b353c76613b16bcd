"""Passwords that only a program's own syntax marks, such as `mysql -pSECRET`."""

from collections.abc import Iterator
from functools import partial

from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.shapes import is_code, password

_VALUE = r"""(?:'([^'\n]{4,256}+)'|"([^"\n]{4,256}+)"|(?!-)([^\s"'`;|\\]{4,256}+))"""
# The rest of one command, which may go on after a backslash.
_OPTIONS = r"(?:[^\n|;&]|(?<=\\)\n){0,240}?"
_USER = r"""["']?[\w.@\\/-]{1,128}+"""
_IN_A_PAIR = r"""([^\s"'@]{4,256}+)"""


def _option(letter: str) -> str:
    """In a command line, or in a list of arguments."""
    return f'[ "]-{letter}'


# What must be there for Hyperscan to see, and the whole form. One group of each form is the password.
_FORMS = (
    (_option("p"), rf"\b(?:mysql\w*|mariadb[\w-]*|7za?)(?= ){_OPTIONS} -p{_VALUE}"),
    (r"sshpass", rf"sshpass -p ?{_VALUE}"),
    (
        _option("p"),
        rf"\b(?:mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|cf|registry) login)(?= ){_OPTIONS}"
        rf" -p[ =]{_VALUE}",
    ),
    (r"(?:redis|valkey)-cli", rf"(?:redis|valkey)-cli{_OPTIONS} -a {_VALUE}"),
    (
        _option("P"),
        rf"\b(?:sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool)(?= ){_OPTIONS} -P ?{_VALUE}",
    ),
    (_option("w"), rf"\bldap[a-z]+(?= ){_OPTIONS} -w {_VALUE}"),
    (r"htpasswd", rf"htpasswd (?:-\w+ )?-\w*b\w* (?:-\w+ )?\S{{1,200}}+ \S{{1,64}}+ {_VALUE}"),
    (r"net\W+user", rf"\bnet user \S{{1,64}}+ (?!/){_VALUE}"),
    (r"ConvertTo-SecureString", rf"ConvertTo-SecureString (?:-String )?{_VALUE}"),
    (r"pass:", rf"(?<=[ =])pass:{_VALUE}"),
    (r"smbclient", rf"smbclient{_OPTIONS} -U ?{_USER}%{_IN_A_PAIR}"),
    (r"sqlplus", rf"sqlplus (?:-\w )?\w{{1,64}}+/{_IN_A_PAIR}"),
    (
        _option("(?:u|-user)"),
        rf""" (?:-u ?|--user[ =]){_USER}:(?![0-9$]\S{{0,8}}(?:\s|$))([^\s"']{{8,256}}+)""",
    ),
    (r"chpasswd", rf"""echo {_USER}:([^\s"']{{4,256}}+)["']? ?\| ?(?:sudo )?chpasswd"""),
    (r"sudo\W+-S|-stdin", rf"echo (?:-n )?{_VALUE} ?\| ?(?:sudo -S|{_OPTIONS} --(?:password-)?stdin)"),
    (
        r"IDENTIFIED|identified (?:by [\\'\"]|with \w+ by)",
        rf"(?:IDENTIFIED (?:WITH \w+ )?BY |identified (?:with \w+ )?by (?=['\"]))(?!PASSWORD|RANDOM){_VALUE}",
    ),
    (
        r"(?i)credentials (?:are|is)|(?:credentials|login):",
        rf"(?i)(?:credentials|login)(?: are| is|:) `?[\w.@-]{{1,64}}+`? / `?{_VALUE}",
    ),
    # A user's name and a password, as two arguments.
    (
        r"(?:[Aa]uth|login|Credentials?|getConnection) ?=? ?\(",
        r"""(?:(?:[Aa]uth|login|Credentials?) ?=? ?\(|getConnection\([^\n,]{1,200}+, ?)"""
        r"""["'][\w.@-]{1,128}+["'], ?(?=["'])""" + _VALUE,
    ),
)


def _find(form: str, text: str) -> Iterator[Hit]:
    for match in compiled(form).finditer(text):
        group = match.lastindex or 0
        value = match[group]
        # A sentence may end right after the command.
        value = value if text[match.start(group) - 1] in "\"'" else value.rstrip(".,)")
        if not is_code(value) and (hit := password(value, match.start(group))):
            yield hit


DETECTORS = tuple(Detector((trigger,), partial(_find, form)) for trigger, form in _FORMS)
