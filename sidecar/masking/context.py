"""What the words around a number say that it is."""

from sidecar.masking.hits import compiled

_REACH = 56

_LABELS = {
    "card": r"cards?|cc|ccn|pan|visa|master ?card|amex|maestro|credit|debit|carte|tarjeta|\w{0,6}karte|cart[aã]o",
    "ssn": r"ssns?|ss(?= ?#)|social[ _-]?security|itin|tax(?:payer)?[ _-]?id",
    "phone": (
        r"(?:tele|cell)?phones?|tel|ph|mobile?|mob|cell|fax|landline|hotline|helpline|desk|whatsapp|sms|msisdn"
        r"|call(?:s|ed|ing)?|dial(?:l?ed)?|ring|text(?:ed)?(?= me| us| him| her| them)|reach(?:ed)?|contact(?:ed)?"
        r"|answering|messages? (?:to|on|at)|(?:my|his|her|their|home|work|office) (?:\w{1,12} )??number"
        r"|t[eé]l[eé]\w{3,5}|handy|m[oó]vil|celular"
    ),
    "other": (
        r"orders?|invoice|ticket|case|ref(?:erence)?|confirmation|booking|reservation|tracking|serial|sku|part"
        r"|isbn|issn|doi|imei|ean|upc|ids?|uuid|account|acct|policy|licen[cs]e|patent|transaction|code|zip|postal"
        r"|version|build|timestamp|date|amount|total|price|balance|count|population|duration|size|address"
    ),
}
_IDEOGRAPHS = {"card": "卡|カード|카드", "phone": "电话|電話|手机|手機|携帯|전화"}
_LABEL = "(?i)" + "|".join(
    rf"(?P<{kind}>(?<![a-z])(?:{words})(?:[ _-]?(?:number|num|no))?(?![a-z])|{_IDEOGRAPHS.get(kind, '(?!)')})"
    for kind, words in _LABELS.items()
)
_PHONE_AFTER = r"(?i)[ ,(-]{1,3}(?:office|fax|mobile|cell|home|work|phone|tel)(?![a-z]| [a-z])"


def label(text: str, start: int, end: int) -> str | None:
    """`card`, `ssn`, `phone` or `other`, by the nearest word that names a kind of number."""
    before = compiled(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z])(?=ID|SSN)").sub(
        " ", text[max(0, start - _REACH) : start]
    )
    # A label reaches across a line break ("Phone:\n..."), but not into the next sentence.
    before = compiled(r"(?<=[a-z0-9]{4})[.!?]\s").split(before)[-1]
    names = list(compiled(_LABEL).finditer(before))
    if names and (names[-1].lastgroup != "other" or len(before) - names[-1].end() <= 12):
        return names[-1].lastgroup
    return "phone" if compiled(_PHONE_AFTER).match(text, end) else None
