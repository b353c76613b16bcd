"""What the words around a number say that it is."""

from sidecar.masking.hits import compiled

_REACH = 56

_LABELS = {
    "card": (
        r"cards?|cc|ccn|pan|visa|master ?card|amex|maestro|credit|debit|carte|tarjeta|\w{0,6}karte|cart[aã]o"
        r"|carta|kart[aıy]?|\w{0,6}kaart|troy|mir|rupay|union ?pay|verve|uzcard|humo|napas|dankort|uatp"
    ),
    "ssn": r"ssns?|ss(?= ?#)|social[ _-]?security|itin|tax(?:payer)?[ _-]?id",
    "phone": (
        r"(?:tele|cell)?phones?|tel|ph|mobile?|mob|cell|fax|landline|hotline|helpline|desk|whatsapp|sms"
        r"|msisdn|call(?:s|ed|ing)?|dial(?:l?ed)?|ring|text(?:ed)?(?= me| us| him| her| them)"
        r"|reach(?:ed)?(?= (?:me|us|him|her|them|you|out|at|on)\b)"
        r"|contact(?:ed)?|answering|messages? (?:to|on|at)|(?:my|his|her|their|home|work|office) number"
        r"|t[eé]l[eé](?:f|ph)\w{2,9}|handy|m[oó]vil|celular"
    ),
    "account": r"account|acct",
    "other": (
        r"orders?|invoice|ticket|case|ref(?:erence)?|confirmation|booking|reservation|tracking|serial|sku"
        r"|part|isbn|issn|doi|imei|ean|upc|ids?|uuid|policy|licen[cs]e|patent|transaction|code"
        r"|zip|postal|version|build|timestamp|date|amount|total|price|balance|count|population|duration|size"
        r"|address|items?|products?|article|model|variant|catalog(?:ue)?"
    ),
}
_OTHER_SCRIPTS = {
    "card": "卡|カード|카드|[Кк]арт[аыуео]",
    "phone": "电话|電話|手机|手機|携帯|전화|[Тт]елефон",
}
# The start of a word is looked for once, not once for each kind.
_LABEL = (
    r"(?i)(?:(?<![a-z])|(?=[^\x00-\x7f]))(?:"
    + "|".join(
        rf"(?P<{kind}>(?:{words})(?:[ _-]?(?:number|num|no))?(?![a-z])|{_OTHER_SCRIPTS.get(kind, '(?!)')})"
        for kind, words in _LABELS.items()
    )
    + ")"
)
_QUANTITY = r"[1-9]\d*|[1-9]\d{0,2}(?:[ .]\d{3})+"
_LEADS_TO_A_PHONE = r"(?i)(?:^|\b(?:at|on|is|me|us|him|her|them|or|via|number)|[:(])[^a-z]*$"
_ADJACENT = r"\W*(?:(?:is|was|of)\W+)?"
_PHONE_AFTER = r"(?i)[ ,(-]{1,3}(?:office|fax|mobile|cell|home|work|phone|tel)(?![a-z]| [a-z])"


def label(text: str, start: int, end: int) -> str | None:
    """`card`, `ssn`, `phone`, `account` or `other`, by the nearest word that names a kind of number."""
    before = compiled(r"(?<=[a-z])(?<!\bi)(?=[A-Z][a-z])|(?<=[a-z])(?=ID|SSN)").sub(
        " ", text[max(0, start - _REACH) : start]
    )
    # A label reaches across a line break ("Phone:\n..."), but not into the next sentence.
    before = compiled(r"(?<=[a-z0-9]{4})[.!?]\s").split(before)[-1]
    names = list(compiled(_LABEL).finditer(before))
    if names:
        kind, between = names[-1].lastgroup, before[names[-1].end() :]
        if kind in ("account", "other"):
            # A word that clears a number must stand right before it: "order paid with" names no order number.
            applies = compiled(_ADJACENT).fullmatch(between) is not None
        elif kind == "phone" and compiled(_QUANTITY).fullmatch(text, start, end):
            # "The call returned 1048576 bytes."
            applies = compiled(_LEADS_TO_A_PHONE).search(between) is not None
        else:
            applies = True
        if applies:
            return kind
    return "phone" if compiled(_PHONE_AFTER).match(text, end) else None
