"""The words that say that a value is a credential, in ten languages."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sidecar.masking.hits import compiled

Kind = Literal["password", "key", "token"]
"""A bare `token` is as often a cursor as a credential, so it is masked and is no finding."""

# All in lower case.
PASSWORDS = (
    r"pass(?:word|wd|phrase|code|wort)|pwd|kennwort|contrase(?:ñ|n\u0303|n)a|clave de acceso|mot[ _-]?de[ _-]?passe"
    r"|senha|palavra[ _-]passe|parola d(?:'|’)ordine|密码|密碼|口令|パスワード|暗証番号|парол(?:ь|ем|я)"
    r"|비밀 ?번호|패스워드|암호"
)
_KEYS = (
    "api", "access", "secret", "account", "private", "subscription", "license", "signing", "encryption", "master",
    "app",
)  # fmt: skip
_QUALIFIED = (
    rf"(?:{'|'.join(_KEYS)})[ _-]?key(?:_base)?"
    r"|(?:api|access|auth|refresh|session|bot|bearer|secret|private|zugriffs|zugangs)[ _-]?token|secret"
    r"|(?:session|auth)[ _-]?cookie"
    r"|(?:clave|chave|chiave|cl(?:é|e))[ _](?:d(?:e|a|i)[ _](?:la )?|d(?:'|’))?(?:api|secret(?:a|e)|secrète|segreta)"
    r"|(?:token|jeton|chave|chiave|clé)[ _]d(?:e |i |'|’)(?:acc?ess?o|accès|api)"
    r"|(?:api|zugangs|zugriffs|geheim|geheimer)[ _-]?schl(?:ü|ue)ssel"
    r"|密钥|密鑰|秘钥|金鑰|访问令牌|api ?(?:令牌|キー|トークン|키|토큰)"
    r"|アクセス(?:キー|トークン)|シークレット(?:キー)?|秘密鍵"
    r"|(?:api[ -]|секретный )ключ|api-токен|(?:ключ|токен) (?:api|доступа)"
    r"|(?:비밀|액세스|인증) ?(?:키|토큰)|시크릿(?: ?키)?"
)
_TOKENS = r"token|jeton|令牌|トークン|токен|토큰"
# Elsewhere these are ordinary words, so they count only as the name of a field or of a part of a link.
_FIELDS = r"(?:store|key|require|(?<![a-z]))pass|(?<![a-z])pw|clave|mdp"
_IN_A_LINK = r"[?&](?:key|sig|signature)"
SEVERAL = r"passwords|api[ _-]?keys"
# What may follow a label in a name that still holds the credential itself: `DB_PASSWORD_PROD`, `API_KEY_2`.
_WHICH_ONE = (
    r"(?i)(?:[_-]?\d\d?|_(?:prod(?:uction)?|stag(?:e|ing)|dev(?:elopment)?|test|qa|uat|live|local|old|new"
    r"|primary|secondary|backup|admin|root|value|plain(?:text)?|confirm(?:ation)?)){1,3}(?![\w-])"
)
# Any other ending of a variable's name may say whose credential it is, or mean something else.
_ANY_ENDING = r"(?!\w{0,32}_(?:ID|NAME|HASH|FILE|PATH|ARN|UR[IL])\b)_[A-Z0-9_]{1,32}+(?= ?[:=])"

_LABEL = rf"(?:{SEVERAL}|passwordvalue|{PASSWORDS}|{_QUALIFIED}|{_TOKENS}|{_FIELDS}|{_IN_A_LINK})(?![a-z])"
# Each label holds one of these stems.
_LATIN_STEMS = (
    "pass", "pw", "key", "token", "secret", "cookie", "?sig", "&sig", "kennwort", "contrase", "senha", "parola",
    "clave", "chave", "chiave", "cle ", "cle_", "jeton", "ssel", "mdp",
)  # fmt: skip
_OTHER_STEMS = (
    "密码", "密碼", "口令", "パスワード", "暗証番号", "密钥", "密鑰", "秘钥", "金鑰", "令牌",
    "キー", "トークン", "シークレット", "秘密鍵", "비밀", "패스워드", "암호", "키", "토큰", "시크릿",
    "арол", "люч", "окен", "clé",
)  # fmt: skip
_AS_A_FIELD = r"""["'\]]? ?[:=]|(?<=[_-]pass|[_-]PASS)[^A-Za-z]"""
_OTHER_WORD = (
    r"pass(?:[abdf-oq-vx-z]|e[a-z])"
    r"|(?!(?:(?<=api)|(?<=api.))keys)(?:key|token|secret|cookie)(?!pass)[b-df-z]"
)
_BEFORE_ITS_STEM = len("subscription_")
_CURSORS = ("PAGE_", "NEXT_", "SYNC_", "CONTINUATION_")


class Label(NamedTuple):
    """A word such as "password", and its place in a text."""

    kind: Kind
    start: int
    end: int
    in_prose: bool
    """Whether a sentence may use the word for a credential."""


def labels(text: str) -> Iterator[Label]:
    """Each label, in order. It may end a longer name, such as `dbPassword`."""
    for match in _matches(text):
        word, (start, end) = match[0], match.span()
        if compiled(SEVERAL).fullmatch(word):
            yield Label("password" if word == "passwords" else "key", start, end, False)
        elif compiled(PASSWORDS).fullmatch(word.removesuffix("value")):
            yield _with_its_ending(text, "password", start, end)
        elif compiled(_FIELDS).fullmatch(word):
            # "Pass" is a common word, so on its own it needs a sign after it.
            if word not in ("pass", "pw") or compiled(_AS_A_FIELD).match(text, end):
                yield Label("password", start, end, word == "clave")
        elif compiled(_QUALIFIED).fullmatch(word) or _ends_a_variable(text, start, end):
            yield _with_its_ending(text, "key", start, end)
        else:
            yield Label("token", start, end, word[0] not in "?&")


def _with_its_ending(text: str, kind: Kind, start: int, end: int) -> Label:
    if ending := compiled(_WHICH_ONE).match(text, end):
        return Label(kind, start, ending.end(), True)
    ending = compiled(_ANY_ENDING).match(text, end)
    # In `SECRET_ACCESS_KEY`, the later label says what the value is.
    if ending and not compiled(_LABEL).search(ending[0].lower()):
        return Label("token", start, ending.end(), False)
    return Label(kind, start, end, True)


def _ends_a_variable(text: str, start: int, end: int) -> bool:
    """`DEPLOY_TOKEN` and `--token` are credentials, and `NEXT_PAGE_TOKEN` is a cursor."""
    if text.endswith(("--token", "--with-token"), 0, end):
        return True
    return text[max(0, start - 1) : end] == "_TOKEN" and not text.endswith(_CURSORS, 0, start)


def _matches(text: str) -> Iterator[re.Match[str]]:
    """Searches only around stems: to search the whole text would take thirty times as long."""
    # Only this letter grows in lower case.
    lowered, places = text.replace("İ", "I").lower(), []
    for stem in _LATIN_STEMS if text.isascii() else _LATIN_STEMS + _OTHER_STEMS:
        place = -1
        while (place := lowered.find(stem, place + 1)) >= 0:
            if not compiled(_OTHER_WORD).match(lowered, place):
                places.append(place)
    done = 0
    for place in sorted(places):
        for start in range(max(done, place - _BEFORE_ITS_STEM), place + 1):
            done = start + 1
            if match := compiled(_LABEL).match(lowered, start):
                done = match.end()
                yield match
                break


# They are kept plain, since a pattern takes Hyperscan far longer to compile.
TRIGGERS = (
    r"(?i)pass(?:wor[dt]|wd|phrase|code)|pwd|kennwort|contrase|senha|parola d|mot.?de.?passe|palavra.passe|mdp",
    r"""(?i)[_-]pass[^a-z]|(?:store|key|require)pass|(?:pass|pw)[\\"'\]]* ?[:=]""",
    # In a sentence, these matter only before a word that is long enough to be a key.
    r"(?i)(?:secret|token|jeton)(?:[^a-z ]| [^a-z]| [a-z](?:[^.!?]|\.\w|\. the new)*[!-~]{12})",
    r"(?i)clave[^a-z]|(?:session|auth).?cookie|(?:token|jeton) d",
    *(f"(?i){word}.?key" for word in _KEYS),
    r"(?i)chi?ave[ _]|cle[ _](?:api|sec|seg|d['\xe2]|d[eai][ _])|schl..ssel",
    r'(?i)[?&](?:key|sig)|key"',
    *sorted({spelled for stem in _OTHER_STEMS for spelled in (stem, stem.upper(), stem.title())}),
)
