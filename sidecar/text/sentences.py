"""Sentences, and those of them that assert something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import sentencex

LONGEST = 2000
"""Characters given to the splitter at once, since it is quadratic on nested quotes. No sentence is longer."""

# A line break ends a sentence, unless the line was merely wrapped: it is long, and stops mid-phrase.
_LINE = re.compile(r"[^\r\n\u2028\u2029]+(?:(?<=[^\r\n]{39}[\w,])\r?\n(?![a-z][.)] )[a-z][^\r\n]*)*")
_MARKER = re.compile(r"\s*(?:(?:[-*+•‣◦▪–>]|#{1,6}|\(?(?:\d{1,2}|[a-z])\)|(?:\d{1,2}|[a-z])\.)\s+){0,3}")
_FENCE = re.compile(r"(?:```|~~~)[\w+#-]*")
_WORD = re.compile(r"[^\W_]")
_CLOSERS = "\"'”’»)]*_ "

# A pleasantry is the whole sentence. "Hello, your refund is approved" asserts something.
_PLEASANTRY = re.compile(
    r"""\W*(?:(?:
        (?:hi|hello|hey|dear|greetings|welcome|good\ (?:morning|afternoon|evening|day))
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
    found = []
    for line in _LINE.finditer(text):
        marker = _MARKER.match(text, line.start(), line.end())
        for start, end in _boundaries(text, marker.end() if marker else line.start(), line.end()):
            piece = text[start:end]
            sentence = piece.strip()
            if _WORD.search(sentence) and not _FENCE.fullmatch(sentence):
                start += len(piece) - len(piece.lstrip())
                found.append(Span(start, start + len(sentence), sentence))
    return found


def claims(text: str) -> list[Span]:
    """The sentences that are neither questions nor pleasantries."""
    return [span for span in sentences(text) if _asserts(span.text)]


def is_pleasantry(text: str) -> bool:
    """Nothing but greetings, thanks and offers of help."""
    return len(text) <= 200 and bool(_PLEASANTRY.fullmatch(text.replace("’", "'")))


def _asserts(sentence: str) -> bool:
    # A question mark inside closing quotes belongs to reported speech: He asked "why?"
    reported = sentence.endswith(tuple("\"'”’»")) and not sentence.startswith(tuple("\"'“‘«"))
    if sentence.rstrip(_CLOSERS + "!").endswith(("?", "？", "؟")) and not reported:
        return False
    return not is_pleasantry(sentence)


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
