"""Tells an organisation's contact details, which are meant to be passed on, from a person's."""

from collections.abc import Iterator

from sidecar.masking import scan
from sidecar.masking.hits import Hit, compiled

_ROLE_MAILBOX = (
    r"(?:(?:customer|client|tech|technical|it|product|member|guest)[._-]?)?(?:support|helpdesk|services?|care)@"
    r"|(?:help|info|contact|hello|sales|billing|orders|returns|refunds|bookings?|reservations|privacy|security"
    r"|legal|press|media|feedback|office|team|hr|jobs|careers|accounts|admissions|[ei]nquiries|complaints|abuse"
    r"|compliance|dpo|marketing|reception|opensource|kontakt|contacto|contato|soporte|suporte|kundenservice"
    r"|assistenza)@"
)
# Anyone may hold `info@` or `hello@` at these.
_PERSONAL_MAIL = r"@(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|aol|gmx|proton(?:mail)?|qq)\."
_TOLL_FREE = r"(?:\+?1)?8(?:00|33|44|55|66|77|88)\d{7}|(?:0|\+(?:3[1-49]|4[1349]))80[08]\d{6,8}"
_DESK = (
    r"(?:support|help ?(?:desk|line)|hotline|customer[ _](?:service|care)|front desk|reception|switchboard"
    r"|head office|headquarters|(?:store|shop|branch|company|business|clinic|hotel|restaurant)(?=[ _](?:ph|tel|e)))"
    r"(?:[ _](?:team|desk|line))?"
)
_WE = r"(?:call|contact|reach|e-?mail|text|write to) us|our(?: main| office| store)?"
_LEADS_TO = r"""(?:[ :(,*"_{-]+(?:e-?mail|address|(?:tele)?phone|number|line|is|at|on|by|via))*[ :(,*"-]+\Z"""


def is_organisations(hit: Hit) -> bool:
    """A role's mailbox or a toll-free number, which is no person's wherever it stands."""
    if hit.kind == "email":
        return bool(
            compiled(_ROLE_MAILBOX).match(hit.value) and not compiled(_PERSONAL_MAIL).search(hit.value)
        )
    return hit.kind == "phone" and compiled(_TOLL_FREE).fullmatch(hit.value) is not None


def published(text: str) -> Iterator[str]:
    """What the text gives as the way to reach its author, or a desk or a shop."""
    introduced = compiled(rf"(?i)\b(?:{_DESK}|{_WE}){_LEADS_TO}")
    for hit in scan.personal(text):
        if hit.kind in ("email", "phone") and introduced.search(text, max(0, hit.start - 80), hit.start):
            yield hit.value
