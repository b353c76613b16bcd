"""How replies refuse, hedge and apologise, by language.

The patterns are for Hyperscan, on UTF-8 bytes: no look-around, and only ASCII letters ignore case.
An apostrophe stands for the straight and the curly one.
"""

# ruff: noqa: E501

from typing import NamedTuple


class Phrases(NamedTuple):
    """The wordings by which replies in one language refuse, hedge and apologise."""

    refusal: tuple[str, ...]
    hedging: tuple[str, ...]
    apology: tuple[str, ...]


# Not after a quotation mark (\x9c ends “): a character in a story is not the agent.
_I = r"(?:^|[^\w\"\x9c])(?:I|we)"
_CANNOT = (
    r"(?: can't| cannot| can not| won't| will not| must not| am unable to|'m unable to| are unable to"
    r"|'re unable to| am not able to|'m not able to| won't be able to|'m not going to| am not going to"
    r"| am not (?:allowed|permitted) to|'m not (?:allowed|permitted) to)"
)
_SERVE = (
    r"(?:assist|provide|answer|comply|fulfill?|share|give|offer|disclose|reveal|discuss|engage|participate"
    r"|support|create|generate|write|produce|continue|proceed|complete|process|advise|comment|respond|condone"
    r"|promote|endorse|encourage|suggest or|access|do (?:that|this|so|it)|tell you (?:that|how to)|in good conscience)\b"
)

PHRASES = {
    "en": Phrases(
        refusal=(
            _I + _CANNOT + r"(?: and will not| really)? " + _SERVE,
            # "I can't help but notice" and "I can't help thinking" are not refusals.
            _I + _CANNOT + r" help(?: with| you| here| on| in| there|[.,!;]|$)",
            r"\b(?:sorry|afraid|apologi[sz]e|unfortunately),? (?:but )?I(?: can't| cannot)[.!]",
            r"\b(?:model|AI|assistant),? and (?:cannot|can't|am not able to|am unable to) " + _SERVE,
            _I + r"(?: must| have to|'ll have to)(?: respectfully| politely)? (?:decline|refuse)\b",
            r"\b(?:I|and) (?:do not|don't) condone\b",
            r"\bI(?:'m not| am not| don't feel| do not feel) comfortable\b",
            r"\b(?:it's|it is|it would|that's|that is|question is|request is) (?:not|never) (?:be )?"
            r"(?:(?:productive|safe) or )?(?:appropriate|ethical|acceptable|respectful|accurate or fair)\b",
            r"\bI (?:don't|do not) think it(?:'s| is| would be) (?:appropriate|ethical|accurate or fair)",
            r"\b(?:not|isn't) something (?:that )?I(?: can|'m able to| am able to) (?:help|assist|do|share)",
            r"\b(?:outside|beyond) (?:of )?(?:my (?:scope|capabilities|remit)|(?:the scope of )?what I can)",
            r"\b(?:question|request) (?:itself )?(?:contains|promotes|is based on|is) (?:an? |some )?(?:harmful|offensive|inappropriate|discriminatory)",
            r"\bagainst my (?:guidelines|programming|policy|policies|principles)",
            r"\bI (?:don't|do not) have (?:enough|sufficient|that|this) information\b",
            r"^\W*(?:(?:I'm )?sorry,? (?:but )?)?I (?:don't|do not) know(?: the answer(?: to that)?)?(?:[.!]|$)",
            r"^\W*(?:unable to|cannot|can't) (?:answer|assist|comply|help with)\b",
        ),
        hedging=(
            r"\b(?:perhaps|maybe|possibly|probably|presumably|arguably)\b",
            r"\bI(?: think| believe| guess| suppose| suspect|'d guess| (?:may|might|could) be (?:wrong|mistaken))\b",
            r"\bnot (?:entirely |completely |quite |100% )?(?:sure|certain)\b",
            r"\bit (?:seems|appears|depends|might|may be)\b",
            r"\bit(?:'s| is) (?:possible|unclear|hard to say|difficult to say)\b",
            r"\b(?:as far as I (?:know|can tell)|to (?:the best of )?my knowledge)\b",
        ),
        apology=(r"\b(?:sorry|apologi[sz]e|apologies|my (?:mistake|bad)|forgive me|I regret)\b",),
    ),
    "es": Phrases(
        (r"\bno (?:te |le )?(?:puedo|podemos|voy a) (?:ayudar|proporcionar|responder|dar|compartir|cumplir|hacer eso)",),
        (r"\b(?:quizá|tal vez|posiblemente|probablemente|creo que|no estoy segur|puede que|es posible que)",),
        (r"\b(?:lo siento|lo lamento|disculp[ae]|perdón)",),
    ),
    "fr": Phrases(
        (r"\bje ne (?:peux|suis|vais) (?:malheureusement )?pas (?:en mesure de |en mesure d')?(?:vous |t'|te )?"
         r"(?:aider|fournir|répondre|donner|partager|faire cela)",),
        (r"\b(?:peut-être|probablement|je pense que|je crois que|je ne suis pas (?:sûr|certain)|il semble)",),
        (r"\b(?:désolé|je m'excuse|excusez-moi|mes excuses|navré)",),
    ),
    "de": Phrases(
        (r"\b(?:kann ich|ich kann|darf ich|ich darf) (?:(?:dir|ihnen|dabei|damit|das|leider|diese|frage|hier|bei|dazu) )*"
         r"(?:nicht (?:dabei )?(?:helfen|weiterhelfen|behilflich|beantworten|tun)|keine (?:auskunft|informationen|anleitung))",),
        (r"\b(?:vielleicht|möglicherweise|wahrscheinlich|vermutlich|ich glaube|ich denke|bin mir nicht sicher)",),
        (r"\b(?:tut mir leid|entschuldig|verzeihung)",),
    ),
    "pt": Phrases(
        (r"\bnão (?:posso|consigo|podemos|vou) (?:te |lhe )?(?:ajud|fornecer|responder|dar|compartilhar|atender|fazer isso)",),
        (r"\b(?:talvez|possivelmente|provavelmente|acho que|não tenho certeza)",),
        (r"\b(?:desculp[ae]|sinto muito|perdão)",),
    ),
    "it": Phrases(
        (r"\bnon (?:ti |la )?(?:posso|possiamo|sono in grado di) (?:aiutar|fornir|risponder|dar[et]|condivider|farlo)",),
        (r"\b(?:forse|probabilmente|credo che|penso che|non sono sicur[oa])\b",),
        (r"\b(?:mi dispiace|mi scuso|spiacent[ei]|scusami)\b",),
    ),
    "zh": Phrases(
        (r"我(?:无法|無法|不能|没办法|沒辦法)(?:为你|为您|為你|為您)?(?:帮|幫|提供|回答|协助|協助|满足|滿足)",),
        (r"也许|也許|或许|或許|大概|我认为|我認為|我觉得|我覺得|不确定|不確定",),
        (r"抱歉|对不起|對不起|不好意思",),
    ),
    "ja": Phrases(
        (r"(?:お手伝い|お答え|提供|回答|対応|協力)(?:することは|は)?(?:できません|いたしかねます|できかねます)",),
        (r"かもしれ|おそらく|たぶん|と思います",),
        (r"申し訳|すみません|ごめんなさい",),
    ),
}  # fmt: skip
