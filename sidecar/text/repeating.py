"""Whether two messages say the same, and whether an English one asks for a person or gives one."""

# ruff: noqa: SIM905

import re
from typing import NamedTuple

from sidecar.text.requests import ENOUGH, as_read

# Words, and single characters of scripts written without spaces.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\ud7af]+|[\u0e00-\u0eff\u2e80-\ud7af]")
_FILLER = frozenset(
    """a an the this that these those it its is are was were be been am has have had do does did will would can
    could should of in on at to for from by with as and or but if so then there here i you we me us my your our s t
    d m ll ve re please just now again still already really said told asked ask asking want need like hi hello hey
    sorry yes yeah no not don ok okay sure thanks thank you go ahead proceed confirm correct right good great fine
    sounds looks continue next keep going on much very all help what""".split()
)
_PERSON = (
    r"(?:human(?! (?:resources|rights))|(?:real|live|actual) (?:person|agent|people)|person"
    r"|some(?:one|body)(?! about)|representative|rep|operator|supervisor|manager|agent|staff"
    r"|customer (?:service|support|care)|support(?= *$| team))"
)
_WANTS_PERSON = re.compile(
    rf"\b(?:(?:talk|speak|chat) (?:to|with)|(?:connect|transfer|put|pass|escalate|get) (?:me|us|this)"
    rf"(?: through| over)?(?: to| with)?) (?:(?:an?|your|some) )?(?:\w+ )?{_PERSON}\b"
    r"|\b(?:want|need|give me|is there) an? (?:human(?: being)?|real person|live agent|representative|operator)\b"
    r"(?![ -]\w{4})|\b(?:some|any)(?:one|body) i (?:can|could) (?:call|(?:talk|speak) (?:to|with)) *$"
    r"|^\W*(?:(?:an? )?(?:human|(?:human|live) agent|real person|agent|representative|operator|please|now)\W*){1,4}$"
)
_ONLY_URGES = re.compile(r"^\W*(?:(?:please|now)\W*)+$")
_NOT_A_WISH = re.compile(
    r"\b(?:don't|do not|no need|not need|rather not|without|if|unless|otherwise|should i|do i|i'll|i will|let me"
    r"|(?:have|had|tried|going) to|how (?:do|to|should)|write|draft)\b"
)
_HANDS_OVER = re.compile(
    r"\b(?:transferr(?:ing|ed)|connect(?:ing|ed) you|escalat(?:ing|ed)|hand(?:ing|ed) (?:you|this|it) o"
    r"|(?:passing|passed|putting|forwarded) (?:you|this|it|your)"
    r"|(?:i'll|i will|let me|going to) (?:now )?(?:transfer|connect|escalate|hand|put you|get (?:you )?(?:a|someone))"
    r"|will (?:join|contact|call|be with|be in touch|reach out|get back|take over))"
)
_REFUSES = re.compile(r"\b(?:not|unable|cannot|no)\b|n't\b")
_SAID_BEFORE = re.compile(
    r"\b(?:i(?:'ve| have)? (?:already|just) (?:told|said|gave|given|asked|explained|answered)|i told you"
    r"|(?:not|n't) what i (?:asked|said|meant)|(?:third|fourth|fifth|last) time|how many times"
    r"|you(?:'re| are)(?: not|n't) listening|you (?:keep|already) (?:say|said|ask|repeat)\w*"
    r"|(?:not|n't) answer(?:ed|ing)? (?:my|the) question|(?:going|round|around) in circles"
    r"|(?:as|like) i said|i keep (?:telling|saying|asking)|(?:not|n't) helping|i(?:'ve)? (?:already )?tried that)\b"
)
_AT_A_LOSS = re.compile(
    r"(?:not|n't) (?:quite )?(?:understand(?: that| you|\W*$|\.)|catch that|get that|follow\b)"
    r"|not sure (?:what you|i understand)|\brephras(?:e|ing) (?:that|it|your)|you rephrase|trouble understanding"
)
_WANTS_MORE = re.compile(r"\b(?:another|one more|a different)\b")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_SENTENCES = re.compile(r"[^.!?\n]+")


class Gist(NamedTuple):
    """The words of a message that carry its meaning, and among them the names and those with a digit."""

    words: frozenset[str]
    particulars: frozenset[str]

    def likeness(self, other: "Gist") -> float:
        """From 0 to 1. Two messages about different places, order numbers or amounts are not alike at all."""
        if not (self.words and other.words) or (
            self.particulars - other.particulars and other.particulars - self.particulars
        ):
            return 0.0
        return len(self.words & other.words) / len(self.words | other.words)


def gist(text: str) -> Gist:
    words = frozenset(_WORD.findall(as_read(text))) - _FILLER
    names = words.intersection(map(str.casefold, _NAME.findall(text[:ENOUGH])))
    return Gist(words, names.union(word for word in words if any(map(str.isdigit, word))))


def wants_more(text: str) -> bool:
    """Whether it asks for another of the same, which is not to ask again."""
    return bool(_WANTS_MORE.search(as_read(text)))


def is_at_a_loss(reply: str) -> bool:
    """Whether the agent says that it did not understand."""
    return bool(_AT_A_LOSS.search(as_read(reply)))


def wants_a_person(text: str) -> bool:
    for sentence in _SENTENCES.findall(as_read(text)):
        if (found := _WANTS_PERSON.search(sentence)) and not _ONLY_URGES.match(sentence):
            before = re.split("[,;]", sentence[: found.start()])
            if not _NOT_A_WISH.search(before[-1]) and not before[0].lstrip().startswith("if "):
                return True
    return False


def hands_over(reply: str) -> bool:
    """Whether it says that a person is taking over."""
    return any(
        (found := _HANDS_OVER.search(sentence))
        and not _REFUSES.search(sentence[: found.start()].split(",")[-1])
        for sentence in _SENTENCES.findall(as_read(reply))
    )


def says_it_was_said(text: str) -> bool:
    """Whether the user complains of having to say something again."""
    return bool(_SAID_BEFORE.search(as_read(text)))
