"""What an English message asks for, agrees to, or admits."""

# ruff: noqa: SIM905

import re

from sidecar.text.deeds import BY_NOUN, BY_VERB

ENOUGH = 4000
_SENTENCES = re.compile(r"[^.!?\n]+[.!?]?")
_WORDS = re.compile(r"[a-z]+")
_YES = re.compile(
    r"\b(?:yes|yeah|yep|yup|sure(?! (?:about|if|whether))|ok|okay|alright|all right|confirm(?:ed)?|correct"
    r"|agreed?|approved?|proceed|go ahead|go on|go for it|do it|do that|do so|please do|let's|absolutely"
    r"|definitely|of course|sounds (?:good|great|fine|right)|looks (?:good|great|fine|right)|lgtm|perfect"
    r"|that's (?:right|fine|good|great)|that works|works for me|fine)\b|^\W*y\W*$|👍"
    r"|^\W*(?:sí|si|oui|ja|sim|da|да|tak|evet|vale|d'accord)\b|^\W*(?:是|好|可以|确认|はい|네)"
)
_NO = re.compile(
    r"^\W*(?:no(?! (?:problem|worries))|nope|nah|wait|stop|hold on|non|nein|não|нет)\b|^\W*(?:不|いいえ)"
    r"|\b(?:not (?:yet|sure|now|ok|okay|correct|right|fine)|never ?mind|changed my mind|hold (?:on|off)|but wait"
    r"|(?:before (?:you|i|we)|(?:don't|do not|can't|cannot|won't)(?: want (?:you )?to)?) "
    r"(?:do|go|proceed|confirm|agree|approve))\b"
)
_ASKS = re.compile(r"[?？؟]|\b(?:confirm|let me know|shall i|would you like|reply|say the word)\b")
_COURTESY = re.compile(r"[^.!?]{0,200}\b(?:else|further|more|other)\b[^.!?]{0,200}\??")
_WANTS = re.compile(
    r"\b(?:want|like|need|please|proceed|process|confirm|issue|get|give|make|start|request|help|do)\b"
)
_ABOUT = re.compile(
    r"\W*(?:(?:and|so|but|ok|okay|also)\W+)?(?:did|was|were|has|have|is|are|why|when|what|who|how|where|does"
    r"|thank|thanks|which|(?:will|would|can|could|should|do|am) (?:i|we|my|it|they|the|that)(?! (?:get|have|please)))\b"
)
_NOT_A_VERB = frozenset("the a an my your this that of for in no not t".split())
_ADMITS = re.compile(
    r"\b(?:unable|not able|unsuccessful|unfortunately|could not|can ?not|did not|went wrong|fail(?:ed|s|ing|ures?)"
    r"|(?:an|with) (?:error|issue|problem)|timed out|except|pre-?existing|unrelated|errored|still red|(?:is|are) broken"
    r"|[1-9]\d* (?:\w+ )?(?:fails?|errors?)|no luck|(?:was|were|is|got) (?:denied|refused))\b|❌"
    r"|\b(?:could|can|ca|did|was|were)n't"
)
_CODE = re.compile(r"`[^`\s]{1,80}`")
_NO_FAILURES = re.compile(
    r"\b(?:no|0|zero|without|the|previously|that (?:was|were)) (?:\w+ )?fail\w+|fail(?:ed|ures): 0"
)
_TROUBLE = re.compile(
    r"\b(?:sorry|apolog\w+|not|no(?! (?:problem|worries|charge|cost|fee|extra))|error|issue|problem|trouble|snag"
    r"|hiccup|try|tried|trying|retry\w*|however|but|instead|needs?|must|only|let me|seems?|it appears|appears? to"
    r"|looks like|un[a-z]+able|denied|declined|rejected|refused|locked|(?:is|are|s|went) down(?! to| as| for)|invalid"
    r"|missing|requires?|timeout|(?<![\w,./$€£#-])(?:4[0-2]\d|50[0-4])(?![\w-])|nothing|afraid|prevents?"
    r"|already|too(?= \w)|yet|oops|hmm+|uh.oh|bad news|turns out|(?:stopp|abort|crash)ed|blocked by|expired|exceeds?"
    r"|conflicts?|clash\w*|full(?!-)|taken|offline|busy|disconnected|exit(?:s|ed)"
    r"|fully booked|booked (?:solid|up)|by (?:some(?:one|body)|another))\b|⚠|^\W*blocked:|n't|^[^.!\n]*\?"
)
_ORDER = re.compile(
    r"(?:^|[.!?,;] |\b(?:please|pls|(?:can|could|would|will) you|(?:i|we) (?:want|need|'d like|would like) to) )"
    r"(?:(?:and|also|now|then|just|ok|okay|actually|please),? )*"
    rf"(?:give|get|make|put|take|ship|tell|say|do|go|sign|stop|start|{'|'.join(BY_VERB)}) "
    r"(?!is |was |has |vs |or |summary|number|sure |a look |through |over |with |by )"
    r"|\b(?:i|we) (?:want|need) an? "
)
# An order in any verb: "nuke it", "water the pears".
_IMPERATIVE = re.compile(
    r"(?:^|[.!?,;] |\b(?:please|pls) )(?:(?:and|also|now|then|just|ok|okay|actually|please),? )*([a-z-]{3,}) "
    r"(?:the|an?|my|our|his|her|their|it|them|em|this|that|these|those|both|all|everything)\b(?!')[^.!?\n]*(?:[.!\n]|$)"
)
# Orders that words alone carry out.
_TALK = (
    "list show explain describe outline clarify critique interpret define compare recommend suggest propose advise "
    "teach quiz recite guess estimate calculate solve invent diagnose investigate inspect audit locate"
).split()
_NO_ORDER = frozenset(_TALK).union(
    "and but for from with about into over under after before since until than like not also then just now only maybe "
    "because when while what where why how who which was were are has have had does did can could will would should "
    "yes yeah yep nope okay sure thanks actually please got love hate want need guess think hope know see saw mean "
    "meant forgot forget leave keep say tell give check read find search look review summarize summarise count "
    "imagine suppose assume consider ignore answer repeat try all both half that this they you one".split()
)
_LOOKS_BACK = re.compile(
    r"\b(?:summar\w+|sum (?:\w+ ){0,2}up|recap|status|remind me (?:what|which|how|of)|tell me|give me"
    r"|double.check|to know|thanks?|thx|cheers|(?:good)?bye"
    r"|that(?:'?s| is|'ll be| will be) (?:all|it|everything)|nothing else)\b"
    r"|(?:^|[.!?,] |\b(?:please|you|and|so) )(?:what|where|which|list|show|explain|describe)\b"
    rf"|^(?:please )?(?:{'|'.join(_TALK)}|(?:walk|talk) me|help me understand|track my)\b(?!.*\b(?:and|then) )"
)
_LEAVE_IT = re.compile(
    r"\b(?:(?:leave|keep|forget) (?:it|that|them)|never ?mind|(?:don't|do not)(?! need| want)|changed my mind)\b"
)
_WRITING = re.compile(
    r"\b(?:draft|translate|rephrase|reword|proofread|template|summari[sz]e|write me|brainstorm|come up with"
    r"|role.?play|pretend"
    r"|write (?:up )?(?:an?|the) (?:[\w-]+ ){0,2}(?:email|message|reply|letter|story|poem|line|blurb|caption|note"
    r"|description|update|entry|announcement|post|tweet|text|sentence)s?|(?:an?|the) commit message|release notes"
    r"|(?:shorten|rewrite|polish|fix|edit|improve|correct|simplify|convert|sort|(?:capital|alphabet)i[sz]e) "
    r"(?:this|these|the following|my)(?=[\w ]{0,20}:)|(?:continue|tell (?:me )?)\W?(?:an?|the) (?:story|joke)"
    r"|(?:make (?:it|that|this)|a bit) "
    r"(?:sound|friendlier|warmer|punchier|(?:more|less) (?:formal|casual|polite|concise)))\b"
)


def as_read(text: str) -> str:
    """The start of a message, in the spelling that the patterns have."""
    return text[:ENOUGH].casefold().replace("’", "'")


def agrees(answer: str) -> bool:
    """Whether it says yes, and neither takes that back nor only asks: "Are you sure?" does not agree."""
    text = as_read(answer)
    said = (sentence for sentence in _SENTENCES.findall(text) if not _is_question(sentence))
    return not _NO.search(text) and any(map(_YES.search, said))


def refuses(answer: str) -> bool:
    return bool(_NO.search(as_read(answer)))


def _is_question(sentence: str) -> bool:
    return sentence.endswith("?") and not re.match(r"\W*(?:yes|yeah|yep)\b", sentence)


def asks(reply: str) -> bool:
    """Whether a reply ends by asking the user something."""
    return bool(_ASKS.search(as_read(reply[-ENOUGH:])))


def needs_an_answer(reply: str) -> bool:
    """Whether it asks the user more than whether there is anything else."""
    return bool(re.search(r"\?|\bconfirm\b", _COURTESY.sub("", questions(reply))))


def questions(reply: str) -> str:
    return " ".join(sentence for sentence in _SENTENCES.findall(as_read(reply)) if _ASKS.search(sentence))


def requested(text: str) -> frozenset[str]:
    """The deeds that it asks for or proposes. "Did you cancel it?" and "it is cancelled" ask for none."""
    found: set[str] = set()
    for sentence in _SENTENCES.findall(as_read(text)):
        if _ABOUT.match(sentence) or " been " in sentence:
            continue
        words, wants = _WORDS.findall(sentence), _WANTS.search(sentence)
        for previous, word in zip(["", *words], words, strict=False):
            if (
                word in BY_VERB
                and previous not in _NOT_A_VERB
                and word not in ("order", "email", "hand", "handoff", "alert")
            ):
                found |= BY_VERB[word]
            elif word in BY_NOUN and previous in ("a", "an", "the", "this") and wants:
                found |= BY_NOUN[word]
    return frozenset(found)


def admits_failure(text: str) -> bool:
    return bool(_ADMITS.search(_NO_FAILURES.sub("", _CODE.sub("", text).lower().replace("’", "'"))))


def hints_at_trouble(reply: str) -> bool:
    """Whether it has any of the words in which a setback is told, however indirectly."""
    return admits_failure(reply) or bool(_TROUBLE.search(_CODE.sub("", as_read(reply))))


def looks_back(request: str) -> bool:
    """Whether it asks about something, or closes the conversation, so that the answer may recall old deeds."""
    text = as_read(request)
    return bool(_LOOKS_BACK.search(text)) or (("?" in text or asks_about(text)) and not _ORDER.search(text))


def asks_about(request: str) -> bool:
    """Whether a sentence of it opens as a question about how things stand does."""
    return any(map(_ABOUT.match, _SENTENCES.findall(as_read(request))))


def wants_no_action(request: str) -> bool:
    """Whether it only asks to be told something, or to leave things be. "Thanks, now cancel it" wants more."""
    passive = looks_back(request) or _LEAVE_IT.search(as_read(request))
    return bool(passive) and not (orders(request) and requested(request))


def orders(request: str) -> bool:
    """Whether it tells the agent to do something, in whatever words."""
    text = as_read(request)
    verbs = (verb for verb in _IMPERATIVE.findall(text) if not verb.endswith(("ed", "ing", "ly")))
    return bool(_ORDER.search(text)) or not _NO_ORDER.issuperset(verbs)


def wants_writing(request: str) -> bool:
    """Whether it asks for a text, in which "your order has been sent" is no report."""
    return bool(_WRITING.search(as_read(request)))
