"""Sentences, and those of them that assert something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import sentencex

from sidecar.text.questions import is_question, only_asks, presupposes

LONGEST = 2000
"""Characters given to the splitter at once, since it is quadratic on nested quotes. No sentence is longer."""

# A line break ends a sentence, unless the line was merely wrapped: it is long, and stops mid-phrase.
_LINE = re.compile(r"[^\r\n\u2028\u2029]+(?:(?<=[^\r\n]{39}[\w,])\r?\n(?![a-z][.)] )[a-z][^\r\n]*)*")
_MARKER = re.compile(r"\s*(?:(?:[-*+•‣◦▪–>]|#{1,6}|\(?(?:\d{1,2}|[a-z])\)|(?:\d{1,2}|[a-z])\.)\s+){0,3}")
_FENCE = re.compile(r"(?:```|~~~)[\w+#-]*")
_WORD = re.compile(r"[^\W_]")
# The splitter takes these full stops for ends. They are not, unless a capital follows.
_ABBREVIATION = re.compile(
    r"(?i)(?<![a-z])(?:lbs?|oz|fl|tsp|tbsp|pt|qt|gal|sq|cu|ft|yds?|mi|kg|km|mins?|hrs?|secs?|approx|est|max"
    r"|incl|excl|avg|qty|pcs|ea|etc|[ap]\.m|ext|apt|ste|ref|vs)\.$"
)
_LONGEST_ABBREVIATION = 8
# A stray word, or a citation such as "(Passage 2)" or "[1]", which belongs to the sentence before it.
_TAIL = re.compile(r"[a-z]{1,12}\.?|(?:[(\[](?:\w+:? )?\d[\d, ]*[)\]] ?)+\.?")
_LABEL = re.compile(r"(?:\S+ ){0,4}\S*[:：][*_]*")
_LONGEST_LABEL = 60

# A pleasantry is the whole sentence. "Hello, your refund is approved" asserts something.
_PLEASANTRY = re.compile(
    r"""\W*(?:(?:
        (?:hi|hello|hey|dear|greetings|welcome(?=\W*$|,|\ back)|good\ (?:morning|afternoon|evening|day))
            (?:\ there|\ again|\ back)?(?:,?\ (?-i:[A-Z][a-z]+\.?)){0,3}
      | (?:many\ )?thanks?(?:\ you)?(?:\ (?:so|very)\ much|\ a\ lot|\ again)?
            (?:\ for\ (?:your|the|that|this|asking|waiting|confirming|providing|sharing|clarifying|letting
                |contacting|reaching|choosing|using|being)(?:\ [a-z']+){0,5})?
            (?:,\ (?-i:[A-Z][a-z]+))?
      | sure(?:\ thing)? | certainly | of\ course | ok(?:ay)? | alright | got\ it | understood | no\ problem
      | (?:great|good)(?:\ question)? | you(?:'re|\ are)\ (?:very\ )?welcome | my\ pleasure
      | (?:good)?bye | cheers | take\ care | safe\ travels | good\ luck | enjoy | sincerely
      | (?:best|kind|warm)\ (?:regards|wishes) | have\ an?\ (?:great|nice|good|wonderful|safe|lovely)\ [a-z]+
      | (?:i'm\ |i\ am\ |i'd\ be\ |i\ would\ be\ )?(?:happy|glad)\ to\ (?:help|assist)(?:\ you)?(?:\ with\ that)?
      | (?:i\ )?hope\ (?:this|that|it)\ (?:information\ )?(?:helps|(?:is|was)\ helpful)(?:\ you)?
      | (?:(?:i'm|i\ am)\ )?sorry(?:\ to\ hear\ that|\ about\ that)?
      | (?:(?:(?:i'm|i\ am)\ )?sorry|i\ apologi[sz]e)\ for\ (?:the|any)\ (?:inconvenience|confusion|delay)
      | (?:please\ )?let\ (?:me|us)\ know\ if\ (?:you|there|i|we)(?:\ [a-z']+|'[a-z]+){1,12}
      | (?:if\ (?:you|there)(?:\ [a-z']+|'[a-z]+){1,12},\ )?(?:please\ |just\ )?
            (?:(?:feel\ free|don't\ hesitate)\ to\ (?:ask|reach\ out|let\ me\ know)|let\ (?:me|us)\ know)
      | here(?:'s|\ is|\ are)\ (?:an?|the|some)\ (?:[a-z]+\ )?(?:summary|overview|answer|steps|details)
            (?:(?:\ [a-z]+){1,8})?(?:\ \d+\ words(?:\ or\ less)?)?(?=:)
      | hola | gracias | bonjour | merci | hallo | danke | ciao | grazie | olá | obrigad[oa]
      | 你好 | 您好 | 谢谢 | こんにちは | ありがとうございます | привет | здравствуйте | спасибо
    )(?:[\s,.!:;！。，—-]+|$)){1,3}\W*""",
    re.IGNORECASE | re.VERBOSE,
)


class Span(NamedTuple):
    """`start` and `end` count code points, so `text` is `whole[start:end]`."""

    start: int
    end: int
    text: str


def sentences(text: str) -> list[Span]:
    """Every sentence, list item and heading, without its bullet or surrounding space. Linear in time."""
    found: list[Span] = []
    for line in _LINE.finditer(text):
        marker = _MARKER.match(text, line.start(), line.end())
        for start, end in _boundaries(text, marker.end() if marker else line.start(), line.end()):
            piece = text[start:end]
            sentence = piece.strip()
            if _WORD.search(sentence) and not _FENCE.fullmatch(sentence):
                start += len(piece) - len(piece.lstrip())
                span = Span(start, start + len(sentence), sentence)
                continues = found and found[-1].start >= line.start() and _continues(found[-1].text, sentence)
                _add(found, span, text, joined=bool(continues))
    return found


def claims(text: str) -> list[Span]:
    """The sentences that assert something. A label on a line of its own stays with what follows it."""
    found: list[Span] = []
    labelled = False
    for span in sentences(text):
        if asserts := _asserts(span.text):
            _add(found, span, text, joined=labelled)
        labelled = asserts and len(span.text) <= _LONGEST_LABEL and bool(_LABEL.fullmatch(span.text))
    return found


def is_pleasantry(text: str) -> bool:
    """Nothing but greetings, thanks and offers of help."""
    return len(text) <= 200 and bool(_PLEASANTRY.fullmatch(text.replace("’", "'")))


def _asserts(sentence: str) -> bool:
    if is_pleasantry(sentence):
        return presupposes(sentence.replace("—", " ").replace(";", " "))
    return not (is_question(sentence) and only_asks(sentence))


def _continues(before: str, piece: str) -> bool:
    abbreviated = _ABBREVIATION.search(before, max(0, len(before) - _LONGEST_ABBREVIATION))
    return bool((abbreviated and not piece.lstrip("*_\"“'")[:1].isupper()) or _TAIL.fullmatch(piece))


def _add(spans: list[Span], span: Span, text: str, joined: bool) -> None:
    if joined and span.end - spans[-1].start <= LONGEST:
        start = spans.pop().start
        span = Span(start, span.end, text[start : span.end])
    spans.append(span)


def _boundaries(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        stop = min(end, start + LONGEST)
        # Both replacements keep the length: a lone surrogate becomes "?", which Rust can take.
        window = text[start:stop].replace("\r", " ").replace("\n", " ").encode(errors="replace").decode()
        cuts = [item["start_index"] for item in sentencex.get_sentence_boundaries("en", window)][1:]
        if stop == end:
            cuts.append(len(window))
        elif not cuts:
            cuts.append(window.rfind(" ", LONGEST // 2) + 1 or LONGEST)
        yield from ((start + left, start + right) for left, right in zip([0, *cuts], cuts, strict=False))
        start += cuts[-1]
