"""Tells a business's own contact details, which are meant to be passed on, from a person's."""

from collections.abc import Iterator

from sidecar.masking import scan
from sidecar.masking.hits import compiled

_ROLE_MAILBOX = (
    r"(?:[a-z]+[._-]?)?(?:support|helpdesk|service)@|(?:help|info|contact|hello|care|sales|billing|orders"
    r"|returns|refunds|bookings|reservations|privacy|security|legal|press|feedback|office|team|hr)@"
)
_TOLL_FREE = r"(?:\+?1)?8(?:00|33|44|55|66|77|88)\d{7}|(?:0|\+\d\d)80[08]\d{6,8}"
_INTRODUCED = (
    r"(?i)\b(?:(?:support|help ?(?:desk|line)|hotline|customer (?:service|care)|front desk|reception)"
    r"(?: team| desk| line)?|(?:call|contact|reach|e-?mail|text|write to) us|our(?: main| office| store)?)"
    r"(?:[ :(,*-]+(?:e-?mail|address|(?:tele)?phone|number|line|is|at|on|by|via))*[ :(,*-]+\Z"
)


def published(text: str) -> Iterator[str]:
    """A role's mailbox, a toll-free number, and what the text gives as the way to reach its author."""
    for hit in scan.personal(text):
        if hit.kind in ("email", "phone") and (
            compiled(_ROLE_MAILBOX).match(hit.value)
            or compiled(_TOLL_FREE).fullmatch(hit.value)
            or compiled(_INTRODUCED).search(text, max(0, hit.start - 80), hit.start)
        ):
            yield hit.value
