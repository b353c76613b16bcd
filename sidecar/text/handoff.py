"""Whether an English message asks for a person, or gives one."""

import re

from sidecar.text.requests import as_read, questions

_SENTENCES = re.compile(r"[^.!?\n]+")
_QUOTED = re.compile(r'"[^"\n]{0,300}"|“[^”\n]{0,300}”|`[^`\n]{0,300}`|(?<!\w)\'[^\'\n]{0,300}\'(?!\w)')
_CLAUSE_ENDS = r"(?= *(?:$|[,;:—–-](?!\w))| (?:please|pls|now|right|instead|asap|immediately|already)\b)"

# These can only mean "not a machine", so any wish for one will do. "The human genome" names none.
_HUMAN = (
    rf"(?:humans?(?:{_CLAUSE_ENDS}|(?= (?:to|who|that|i|on|at|in|from|about|for|here|there|available|not|can|look)\b))"
    r"|human (?:being|agent|support|help|assistance|operator|rep|representative|advis[eo]r)s?"
    r"|(?:real|live|actual|living) (?:person|people|human|agent|operator|rep|representative|employee)s?"
    rf"|(?:real|live|actual) support{_CLAUSE_ENDS}"
    r"|some(?:one|body) (?:real|human|with a pulse|who(?:'s| is)(?: not|n't) an? (?:bot|robot|machine)))"
)
# These are also just spoken of, so the user must ask to reach one.
_STAFF = (
    r"(?:person|(?:some|any)(?:one|body)(?! about)|representative|rep|operator|supervisor|manager|boss|agent"
    r"|staff|employee|colleague|advis[eo]r|specialist|technician|receptionist|team|team member|department"
    rf"|whoever(?:'s| is)?|front desk|customer (?:service|support|care)|support{_CLAUSE_ENDS})(?!'s)"
)
# What may follow the word for a person, unlike "plan" in "switch me to the team plan".
_PHRASE_ENDS = (
    rf"(?:{_CLAUSE_ENDS}|(?= (?:about|regarding|who|that|from|in|on|at|to|for|of|with|and|or|but|so|if|because|i|not"
    r"|else|there|here|today|then|again|higher|senior|member|\w+ly)\b))"
)
_BOT = r"(?:an? |this |the )?(?:\w+ )?(?:(?:chat ?|ro)?bots?|machine|ai|automated \w+)"
_WISH = (
    r"(?:want|wanna|need|like|prefer|rather|demand|request(?:ing)?|ask(?:ed|ing) for|insist on"
    r"|waiting for|give me|get|find me"
    r"|reach|contact|is there|are there|(?:can|could|may) (?:i|we)(?: please| just)? have)"
)
_REACH = (
    r"(?:(?:talk|speak|chat|(?:rather|prefer to|want to) deal)(?:ing)?(?: \w+ly)? (?:to|with)"
    r"|get (?:a ?hold of|through to|in touch with)"
    r"|(?:connect|transfer|put|pass|escalate|get|hand|switch|forward|route) (?:me|us|this)"
    r"(?: in touch| through| over| on)?(?: to| with)?|be (?:connected|transferred|put through) (?:to|with))"
)
_WHICH = (
    r"(?:(?:an?|your|some|the|one of your) )?(?:member of (?:your |the )?)?(?:(?!my|our|his|her|their)\w+ )?"
)
_ASKS_FOR_HUMAN = re.compile(
    rf"\b(?:{_WISH}|{_REACH}|can|could)(?: me)? (?:just )?(?:(?:an?|any|some) )?(?:\w+ing |damn )?{_HUMAN}\b"
    rf"|^\W*(?:is )?(?:an?|any) {_HUMAN} (?:there|here|available|around)\b"
    rf"|\b(?:no more|enough (?:of|with)|(?:sick|tired) of|done with) (?:talking to )?{_BOT}{_CLAUSE_ENDS}"
    rf"|\b(?:don't|do not) want to {_REACH} {_BOT}\b"
)
_ASKS_FOR_STAFF = re.compile(
    rf"\b(?!(?:forward|pass) this to the (?:\w+ )?team){_REACH} {_WHICH}(?:{_STAFF}{_PHRASE_ENDS}|{_HUMAN}\b)"
    rf"|\b{_WISH} (?:an?|your|the) (?:person|representative|rep|operator|supervisor|manager|agent|call ?back)"
    rf"(?:{_CLAUSE_ENDS}|(?=,? not\b))"
    rf"|\b{_STAFF} (?:there )?(?:that |who )?i (?:can|could) (?:actually )?(?:call|(?:talk"
    rf"|speak) (?:to|with)){_CLAUSE_ENDS}"
    rf"|\b(?:can|could|have|get|want|need|like) {_WHICH}{_STAFF}(?: (?:from|on|in|at)(?: \w+){{1,3}})?"
    r"(?: please| just| to)? (?:(?:call|phone|ring|contact) (?:me|us)|give me a (?:call|ring)|take over)\b"
    rf"|\b(?:(?:transfer|connect) me|put me through|be transferred|escalate (?:this|my \w+)"
    rf"|this escalated){_CLAUSE_ENDS}"
)
_CALLS_OUT = re.compile(
    rf"\W*(?:(?:please|just|i said)\W+)?(?:(?:an? )?(?:{_HUMAN}|human|person(?= please)|agent|representative|operator"
    r"|supervisor|manager(?=\W+please)|customer service)\b\W*){1,4}(?:(?:please|pls|now)\W*){0,2}"
)
_NOT_A_WISH = re.compile(
    r"\b(?:don't|do not|didn't|no need|not need|(?:rather|prefer) not|not to|won't|no wish|without|if|unless"
    r"|otherwise|should i|(?<!how )do i|i'll|i will|i can|i was|i've been|after|(?:had|tried|going) to"
    r"|write|draft|sounds?|looks?|customers|users|they|he|she)\b"
)
_ASKS_FOR_ADVICE = re.compile(r"\b(?:how (?:do|to|should)|have to|me to|best way|tips|nervous)\b")

_HELPER = r"(?:human|person|agent|colleague|specialist|representative|supervisor|manager|advis[eo]r|team|someone|staff)"
_HANDS_OVER = re.compile(
    r"\b(?:transferr(?:ing|ed)|connect(?:ing|ed) (?:you|to|with)|escalat(?:ing|ed)|hand(?:ing"
    r"|ed) (?:\w+ ){0,2}o(?:ver|ff)"
    r"|(?:passing|passed|putting|forward(?:ed|ing)|routing|routed) (?:you|this|it|your)"
    r"|(?:i'll|i will|let me|going to|while i|before i|so i can) (?:now )?(?:transfer|connect"
    r"|escalate|hand|pass|put you)"
    r"|(?:bring|brought|loop|get|find|ask|notif|alert|pag|request|assign)\w* (?:in |you |to )?"
    rf"(?:an?|our|the|my|one of \w+|(?=someone)) ?(?:\w+ ){{0,2}}{_HELPER}"
    r"|(?:will|'ll) (?:join|contact|call|phone|ring|email|reply|be (?:right )?with|be in touch|reach out|get back"
    r"|take (?:it|over)|pick (?:this|it) up|follow up)|(?:has|is) (?:joined|joining|taking over)|in (?:the queue|line)"
    r"|(?:opened|created|raised|logged|booked|scheduled|arranged|requested) (?:\w+ ){0,3}(?:ticket|case|call|callback)"
    r"|call ?back is|(?:this is|i'm) \w+ from|\w+ here from"
    r"|(?:call|phone|ring|reach|dial)\b[^\d]{0,60}\d[\d ()-]{5})"
)
_REFUSES = re.compile(r"\b(?:not|unable|cannot|no(?! problem)|nobody|instead of|rather than)\b|n't\b")


def wants_a_person(text: str) -> bool:
    """Whether the user asks for one now. To speak of one, or to ask for one in case of failure, is not to."""
    for sentence in _SENTENCES.findall(_QUOTED.sub("", as_read(text))):
        if _CALLS_OUT.fullmatch(sentence):
            return True
        human = _ASKS_FOR_HUMAN.search(sentence)
        if found := human or _ASKS_FOR_STAFF.search(sentence):
            before = re.split(r"[,;]|\b(?:but|so)\b", sentence[: found.start()])
            hedged = _NOT_A_WISH.search(before[-1]) or before[0].lstrip().startswith("if ")
            if not hedged and (human or not _ASKS_FOR_ADVICE.search(before[-1])):
                return True
    return False


def chooses(answer: str, reply: str) -> bool:
    """Whether it picks one of the reply's options, and those are not ways to get help: "Human or mouse?"."""
    asked = questions(reply)
    options = set(re.findall(r"\w+", asked))
    picked = set(re.findall(r"\w+", as_read(answer))) - {"please"}
    return "or" in options and picked <= options and not re.search(rf"{_REACH}|\b(?:help|me|bot)\b", asked)


def hands_over(reply: str) -> bool:
    """Whether it says that a person is taking over, or gives a number at which to reach one."""
    return any(
        (found := _HANDS_OVER.search(sentence))
        and not _REFUSES.search(re.split(r"[,;]|\bbut\b", sentence[: found.start()])[-1])
        for sentence in _SENTENCES.findall(as_read(reply))
    )
