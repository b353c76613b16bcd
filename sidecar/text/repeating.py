"""Whether two messages say the same, and what an English one shows of how the conversation is going."""

# ruff: noqa: SIM905

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from py_rust_stemmers import SnowballStemmer

from sidecar.text.requests import ENOUGH, as_read

_STEMMER = SnowballStemmer("english")
# Words, and single characters of scripts written without spaces.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\ud7af]+|[\u0e00-\u0eff\u2e80-\ud7af]")
_FILLER = frozenset(
    """a an the this that these those it its is are was were be been am has have had do does did will would can
    could should of in on at to for from by with as and or but if so then there here i you we me us my your our s t
    d m ll ve re please just now again still already really said told asked ask asking want need like hi hello hey
    sorry yes yeah no not don ok okay sure thanks thank you go ahead proceed confirm correct right good great fine
    sounds looks continue next keep going on much very all help what how about any some may might let know tell give
    get got provide share try trying able kindly actually simply also first once up out they them understand afraid
    usually typically unfortunately apologies apologize apologise didn doesn isn haven hasn won cannot way
    el la los las un una de del que y mi por favor le les des du et je mon ma est der die das ich ist mein meine
    und bitte o os meu minha il di""".split()
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_SENTENCES = re.compile(r"[^.!?\n]+[.!?]*")
_COURTESY = re.compile(
    r"\b(?:anything else|(?:other|more|further) questions|your (?:patience|frustration|concern)"
    r"|(?:the|any) (?:inconvenience|confusion|trouble)|sorry to hear|for (?:reaching out|contacting))\b"
)

_TIMES = r"(?:twice|(?:three|four|five|[3-9]|several|many|multiple) times)"
_SAID_OFTEN = re.compile(
    r"\b(?:for the (?:third|fourth|fifth|3rd|[4-9]th|last|\w+eenth|hundredth) time(?=\W*$|[,:.!]| i\b)"
    r"|(?:third|fourth|fifth|3rd|[4-9]th) time (?:i|you)\S* (?:\w+ )?(?:ask|tell|told|say|said|giv|sen[dt]|explain)\w*"
    r"|how many (?:more )?times (?:do|must|have|are) (?:i|you) (?:\w+ ){0,2}(?:ask|tell|told|say"
    r"|said|repeat|explain)\w*"
    rf"|(?:(?:i|you)\S* (?:\w+ )?(?:asked|told|said|explained|answered|given|gave)) (?:\w+ ){{0,4}}{_TIMES}"
    r"|you (?:just )?keep (?:on )?(?:say|ask|repeat|tell|giv|send|suggest)ing|(?:stop|you're|you are) repeating"
    r"|i keep (?:telling|saying|asking)|(?:we|you|this)\S* (?:\w+ ){0,2}(?:going|a?round) in circles|broken record)\b"
)
_SAID_BEFORE = re.compile(
    r"\b(?:i(?:'ve| have)? (?:literally )?(?:already|just) (?:told|said|gave|given|asked|explained|answered|provided)"
    r"|i(?:'ve| have)? told you|(?:not|n't) (?:what i(?:'m| am| was)? (?:ask\w+|said|meant)|my question)"
    r"|you(?:'re| are)?(?: not|n't) (?:listening|reading|understanding)|are you (?:even )?(?:listening|reading)"
    r"|you(?:'ve)? (?:already|just) (?:said|asked|told|suggested)|you (?:said|asked|told me) that"
    r"|(?:not|n't|never) (?:really )?answer(?:ed|ing)? (?:me|it|what|(?:my|the) question)|(?:not|n't) an answer"
    r"|(?:answer|read) (?:my|the) (?:question|message)(?=\W*$|[,:.!])|i did(?: not|n't) ask"
    r"|same (?:answer|reply|response)"
    r"|(?:as|like) i said|i repeat|(?:ask|asking|say it) (?:you )?(?:again|one more time)|(?:not|n't) helping"
    r"|i(?:'ve)? (?:already |just )?(?:tried|did|done) (?:that|this)|(?:that|it|this) already)\b"
)
_INSISTS = re.compile(
    r"(?:^|[.!?] )\W{0,4}(?:again|once (?:again|more)|(?:yes|yeah|ok|okay|right|sure|fine|thanks|i know)\W+but(?! now)"
    r"|no[,.]|i (?:said|asked|mean|meant))\b"
    r"|\b(?:still (?:need|want|waiting|asking|have(?:n't| not)|do(?:n't| not) know)|or not|yes or no|my question"
    r"|i(?:'m| am| was) asking|i (?:just|only) (?:want|need)|all i (?:want|need)|just tell me|rephrase"
    r"|let me try (?:this )?again|as i mentioned)\b|[?!]\?|\?!|^\W*(?:please )?just \w+ (?:it|me|my|the)\b"
)
_SHOUTS = re.compile(r"\W*[A-Z]+(?:\W+[A-Z]+)+\W*")
_NO_BETTER = re.compile(
    r"\b(?:still|already|same (?:thing|problem|error|issue|result)|no (?:change|luck|difference|good)|nope"
    r"|(?:not|n't) (?:work|help|fix|there)\w*|nothing (?:happen|chang)\w+|(?:did|done|tried) (?:that|it|this))\b"
)
_CONTENT = re.compile(
    r"\b(?:thanks|thank you|thx|cheers|perfect|got it|makes sense|(?:that|it) (?:worked|works|did it|helps|fixed)"
    r"|work(?:s|ing) now|(?:fixed|solved|sorted|found) it|all (?:good|set)|i'm in)\b"
    r"|^\W*(?:great|awesome|brilliant|excellent|nice|lovely|ah+|fixed|gracias|merci|danke|grazie|obrigad[oa])\b"
)
_DISCONTENT = re.compile(
    r"\b(?:but|anyway|nothing|no thanks?|useless|forget it|never ?mind|whatever|i guess|give up|elsewhere)\b"
)
_WANTS_MORE = re.compile(
    r"\b(?:another|one more(?! time)|a different|next (?:one|question|word|step)"
    r"|(?:even|bit|little|make (?:it|this|that)) (?:\w+er|more|less)|shorter|longer|simpler)\b|^\W*more\b"
)

_AT_A_LOSS = re.compile(
    r"(?:not|n't|unable to) (?:quite |fully )?(?:understand(?: that| you| what| the (?:request|question)|\W*$|[.,])"
    r"|catch (?:that|what)|get that|follow\b|make sense of|recogni[sz]e that)"
    r"|not sure (?:what you|i (?:understand|understood|follow))|\brephras(?:e|ing) (?:that|it|your)|you rephrase"
    r"|trouble (?:understanding|following)|(?:say|put|word|ask)\w* (?:that|it) (?:again|differently"
    r"|(?:in )?another way)"
)
_BROKE = re.compile(
    r"something went wrong|error (?:has )?occurred|\bi\S* (?:\w+ )?(?:ran into|encountered|hit|got|getting) "
    r"(?:an|another|the same) error|try again (?:later|in a)|failed again|(?:not|n't) go through"
    r"|(?:having|experiencing) (?:\w+ )?technical"
)
_SETTLES = re.compile(
    r"\W*(?:yes|yep|no(?=[,.])|done|added|noted|saved|logged|recorded|got it|ok|okay|correct|right"
    r"|that's (?:right|correct)"
    r"|well done|you're welcome|s[ií]|oui|ja)\b"
)
_PUTS_OFF = re.compile(
    r"\b(?:please|try|visit|check|sorry|i can(?:'t|not)|unable|let me|you(?:'ll)? (?:need|must))\b"
)
_ASKS_FOR = re.compile(
    r"\b(?:what(?:'s| is)|provide|give me|tell me|share|send me|enter|confirm|verify|need|have|get) (?:your|the)\b"
)


class Gist(NamedTuple):
    """What a message says, to be compared with another."""

    wording: tuple[str, ...]
    """All of its words, in order."""
    words: frozenset[str]
    """The stems of those that carry its meaning."""
    particulars: frozenset[str]
    """The names among them, and those with a digit."""

    def likeness(self, other: "Gist") -> float:
        """From 0 to 1, the share of all their words that both have."""
        return self.shared(other) / max(len(self.words | other.words), 1)

    def overlap(self, other: "Gist") -> float:
        """From 0 to 1, the share of the shorter one's words that both have."""
        return self.shared(other) / max(min(len(self.words), len(other.words)), 1)

    def shared(self, other: "Gist") -> int:
        """Two messages about different places, order numbers or amounts share nothing."""
        if self.particulars - other.words and other.particulars - self.words:
            return 0
        return len(self.words & other.words)

    def varies(self, other: "Gist") -> bool:
        """Whether they are one sentence about different things: "Is the red one in stock?", and then the blue."""
        kept = _alike_at_start(self.wording, other.wording) + _alike_at_start(
            self.wording[::-1], other.wording[::-1]
        )
        swapped = self.words - other.words and other.words - self.words
        return bool(swapped) and 2 * kept >= max(len(self.wording), len(other.wording))


def _alike_at_start(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return str(_STEMMER.stem_word(word))


def gist(text: str) -> Gist:
    """Stock courtesies are left out, unless there is nothing else."""
    read = as_read(text)
    plain = " ".join(each for each in _SENTENCES.findall(read) if not _COURTESY.search(each)) or read
    wording = tuple(word[:40] for word in _WORD.findall(plain))
    words = frozenset(map(_stem, set(wording) - _FILLER))
    names = words.intersection(_stem(name[:40].casefold()) for name in _NAME.findall(text[:ENOUGH]))
    return Gist(wording, words, names.union(word for word in words if any(map(str.isdigit, word))))


def says_it_was_said(text: str) -> bool:
    """Whether the user complains of having to say or hear something again."""
    return bool(_SAID_BEFORE.search(as_read(text))) or says_it_was_said_often(text)


def says_it_was_said_often(text: str) -> bool:
    """Whether the complaint itself tells of several repeats: "You keep asking me that"."""
    return bool(_SAID_OFTEN.search(as_read(text)))


def insists(text: str) -> bool:
    """Whether it has a mark of impatience, such as "yes, but". That means little unless it is on an old subject."""
    return bool(_INSISTS.search(as_read(text)) or _SHOUTS.fullmatch(text[:ENOUGH]))


def objects(text: str) -> bool:
    """Whether the user shows in any way that the last reply did not help."""
    return bool(_NO_BETTER.search(as_read(text))) or insists(text) or says_it_was_said(text)


def is_content(text: str) -> bool:
    """Whether the user shows that the last reply helped. "Thanks anyway" does not."""
    read = as_read(text)
    return bool(_CONTENT.search(read)) and not _DISCONTENT.search(read) and not objects(text)


def wants_more(text: str) -> bool:
    """Whether it asks for another of the same, or a further step in one direction, which is not to ask again."""
    return bool(_WANTS_MORE.search(as_read(text)))


def is_at_a_loss(reply: str) -> bool:
    """Whether the agent says that it did not understand."""
    return bool(_AT_A_LOSS.search(as_read(reply)))


def reports_an_error(reply: str) -> bool:
    """Whether the agent says that something broke on its own side."""
    return bool(_BROKE.search(as_read(reply)))


def asked_for(reply: str) -> str:
    """Its sentences that ask the user for a detail."""
    return " ".join(each for each in _SENTENCES.findall(as_read(reply)) if _ASKS_FOR.search(each))


def settles(reply: str) -> bool:
    """Whether it is a plain yes, no or "done", which is as right for many requests as for one."""
    read = as_read(reply)
    return bool(_SETTLES.match(read)) and not _PUTS_OFF.search(read) and not asked_for(reply)
