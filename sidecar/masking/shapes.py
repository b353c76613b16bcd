"""Tells a credential from a placeholder, a name or a piece of code, by its characters alone."""

import re

from sidecar.masking.hits import Hit, compiled
from sidecar.masking.labels import PASSWORDS, Kind

_YOUR = r"your|tu|su|votre|ton|deine?|ihre?|sua|seu|tua|tuo"
_STAND_IN = (
    r"x{6}|X{6}|\*{3}|EXAMPLE|[Ee]xample|PLACEHOLDER|[Pp]laceholder|REDACTED|[Rr]edacted"
    r"|(?:^|[_.-])(?:your|YOUR|Your)(?:[_.-]|[A-Z][a-z]{2}|api|API|key|KEY|pass|PASS|token|TOKEN|secret|SECRET)"
    r"|(?i:(?:^|[_.-])(?:dummy|sample|insert|replace|change_?me|ejemplo|exemple|beispiel|exemplo|esempio)(?:$|[_.-])"
    rf"|[_-](?:here|aqu[ií]|ici|hier|qui)$|^(?:{_YOUR})[_-](?:api|cl[aeé]|chi?ave|token|contra|senha|mot|pass)"
    rf"|^(?:{_YOUR})(?:{PASSWORDS})[0-9]{{0,3}}$)"
)
_WORDS_FOR_PASSWORD = (
    rf"(?:(?:la|il|a|o)_)?(?:{_YOUR}|nuev[ao]|nouveau|neues|nova|nuova|my|mi|mon|mein|minha|mia|the|db|a|some|new|old|user|admin|root|test|super|strong|secure|proxy"
    r"|ваш|мой|твой|[你您我]的|あなたの|数据库)?[ _-]?"
    rf"(?:{PASSWORDS}|pass|pw|clave|mdp|geheim|secreto|segredo|secret|token|(?:api[_-]?)?key"
    r"|string|none|null|true|false|required|repo|tag|branch|version)(?:[_-]?(?:segura|secreta|db|bd))?"
)
_VARIABLE = (
    r"(?:\$?[<\[{(]+(?:[\w .:-]|[^\x00-\x7f])*[>\]})]*|%(?:\(\w+\))?s?|%\w+%|\$[A-Za-z_]+|\$[A-Z][A-Z0-9_]*"
    r"|[A-Z]+[0-9]?(?:_[A-Z]+[0-9]?)+)$"
    r"|…|\.\.\.|\$[{(]|\{[A-Za-z_][\w.]*[(\[!}]|os\.|process\.env|env[.(:\[]"
    # Where a secret is kept.
    r"|arn:aws|projects/[\w-]+/secrets/|/(?:run|var|etc|home)/"
)
# Programs are full of these, and their digits are no sign of chance.
_TERMS = (
    r"(?i)base(?:32|58|64|85)|b64|sha-?(?:1|224|256|384|512)|md5|oauth[12]|auth0|utf(?:8|16)|x509|pbkdf2|argon2"
    r"|pkcs[0-9]{1,2}|aes(?:128|256)|(?:ed|x)25519|int(?:32|64)|k8s|i18n|neo4j|boto3|ipv[46]|socks[45]"
)
_CODE = r"[*&]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+"
_WORDS = r"(?:[A-Z]?[a-z]{3,}+|_[a-z]*+)++[0-9]*"
_WELL_KNOWN = r"(?i)p[a@4][s$5]{2}w[o0]rd|^\$(?:2[aby]|argon2\w*|pbkdf2[\w-]*|[156y])\$"


def is_placeholder(value: str) -> bool:
    """True for what documentation writes where a credential would be."""
    return len(set(value) - set("-_.")) < 3 or compiled(_STAND_IN).search(value) is not None


def stands_in(value: str) -> bool:
    """True for a placeholder, a variable, and a word such as "password" itself."""
    return (
        is_placeholder(value)
        or compiled(_VARIABLE).match(value) is not None
        or compiled(_WORDS_FOR_PASSWORD).fullmatch(value.lower()) is not None
    )


def looks_generated(value: str) -> bool:
    """Tells a key from a name such as `sk-learn-compatible-estimators-2024` or `hf_HubDownload`."""
    value = compiled(_TERMS).sub(" ", value)
    value = compiled(r"(?<![A-Za-z0-9])[A-Za-z]{8,}+(?![0-9])").sub(_unless_words, value)
    for part in compiled(r"[A-Za-z0-9]{5,}").findall(value):
        if compiled(r"[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]").search(part):
            return True
        if len(part) >= 16 and not compiled(r"(?:[A-Z]?[a-z]{2,14}+)++[0-9]*").fullmatch(part):
            return True
    return compiled(r"(?:[a-z][A-Z][\w-]{0,3}?){3}|[0-9]{9}").search(value) is not None


def _unless_words(letters: re.Match[str]) -> str:
    """Drops a name in camel case, such as `GetUserByID`: most of it is words that can be spoken."""
    words = [
        word for word in compiled(r"[A-Z]?[a-z]{2,14}+(?![a-z])").findall(letters[0]) if _is_speakable(word)
    ]
    return "" if len(words) > 1 and sum(map(len, words)) >= 0.7 * len(letters[0]) else letters[0]


def _is_speakable(word: str) -> bool:
    return len(word) < 16 and compiled(r"(?i)^[^aeiouy]*$|[^aeiouy]{5}|q(?!u)").search(word) is None


def is_code(value: str) -> bool:
    """True for a call, a subscript or a link, and for a path of names such as `config.s3client.key`."""
    code = compiled(_CODE).match(value)
    if code is None:
        return False
    names = compiled(r"\W+").split(code[0].lstrip("*&"))
    rest = value[code.end() :]
    if rest.startswith("://"):
        return True
    if not rest and compiled(r"[a-z0-9](?:Key|Token|_key|_token)s?$").search(value):
        return True
    if not (rest.startswith(("(", "[")) or (len(names) > 1 and not rest)):
        return False
    # A password may hold a bracket or a dot too, but not beside a word.
    return not looks_generated(code[0]) or any(
        compiled(_WORDS).fullmatch(name) for name in (names[0], names[-1])
    )


def credential(kind: Kind, value: str, start: int) -> Hit | None:
    """The hit for a labelled value that was made to be hard to guess. It is sure if it is long enough."""
    if len(value) < 8 or " " in value or stands_in(value):
        return None
    end = start + len(value)
    if kind != "password":
        sure = kind == "key" and len(value) >= 20
        return (
            Hit("credential", start, end, value, sure)
            if len(value) >= 12 and looks_generated(value)
            else None
        )
    kinds = sum(bool(compiled(characters).search(value)) for characters in ("[a-z]", "[A-Z]", "[0-9]"))
    if (
        (kinds == 3 and compiled(r"[!#$%&*+?@^~]").search(value))
        or (kinds == 2 and len(value) >= 12 and compiled(r"\w[!#$&^]\S*[!#$%&*@^]").search(value))
        or (len(value) >= (10 if kinds == 3 else 12) and looks_generated(value))
    ):
        return Hit("password", start, end, value, not compiled(_WELL_KNOWN).search(value))
    return None


def password(value: str, start: int) -> Hit | None:
    """The hit for a value in a place that only a password has. A weak one is masked, and is no finding."""
    if len(value) < 4 or stands_in(value):
        return None
    return credential("password", value, start) or Hit("password", start, start + len(value), value, False)
