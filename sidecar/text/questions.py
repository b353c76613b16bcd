"""What a question asserts. "Did you know that refunds take 900 days?" says as much as a statement does."""

import re

_MARKS = ("?", "？", "؟")
_CLOSERS = "\"'”’»)]*_! "
_FEW_WORDS = 8
_FEW_CHARACTERS = 14

# How a question starts when it only asks, after at most a label and a short lead-in such as "If so,".
_OPENING = re.compile(
    r"""\W*(?:[\w ]{1,24}:\W+)?
    (?:(?:(?:to|if|before|for|in\ order)\b[^,]{0,80}|\w+(?:\ \w+)?),\ )?(?:(?:and|or|so|but|please)\ )?
    (?:(?:can|could|would|will|shall|should|may|do|does|did|is|are|was|were|have|has|am)\s
      |(?:what|which|who|whom|whose|when|where|how|any|anything)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
# Digits that touch a Latin letter are part of an id. Chinese, Japanese and Korean put no space around a number.
_FIGURE = re.compile(r"(?<![A-Za-z\d_#])\d++(?![A-Za-z])|[$€£¥]\d")
_TAKEN_AS_GIVEN = re.compile(
    r"""\b(?:since|because|given|although|though|despite|now\ that|why|already|still|guaranteed|entitled
      |(?<!feel\ )free|(?<!me\ )(?<!us\ )know\ (?!your|which|what|if|whether|the\ \w+\W*$)|aware|reali[sz]ed?
      |noticed?|heard|remember\ (?!your|which|what|the)
      |(?<!\ so\ )(?<!else\ )that\ (?!(?:i|you|we)\ (?:can|could|would|need|want|have))\w+\ \w+
      |which\ (?:is|has|was|will|costs?|includes?|comes?)|as\ (?:you|your|it|the)\b
      |\w+n['’]t\ (?:you|it|that|this|the|your|they|there|we))\b
      |[;—–]|\ -\ |,\ (?:right|correct|ok(?:ay)?|yes|no)\W*$
      |sab[ií]as?|saviez|savais|wusste|sapev|знаете|знали|知道|ご存[じ知]""",
    re.IGNORECASE | re.VERBOSE,
)
_FRAME = re.compile(
    r"^\W*(?:(?:did|do)(?:n['’]t)? you (?:know|reali[sz]e|notice|hear)|(?:are|were)(?:n['’]t)? you aware"
    r"|have you heard|isn['’]t it (?:true|\w+ing|great))(?: that)?,? (?=\w)",
    re.IGNORECASE,
)


def is_question(sentence: str) -> bool:
    # A question mark inside closing quotes belongs to reported speech: He asked "why?"
    reported = sentence.endswith(tuple("\"'”’»")) and not sentence.startswith(tuple("\"'“‘«"))
    return sentence.rstrip(_CLOSERS).endswith(_MARKS) and not reported


def presupposes(sentence: str) -> bool:
    """Whether it has a clause that is taken as true, such as "since your order has shipped"."""
    return bool(_TAKEN_AS_GIVEN.search(sentence))


def only_asks(question: str) -> bool:
    """True where it plainly states nothing. In doubt it is false, since checks are skipped on its strength."""
    if _FIGURE.search(question) or presupposes(question):
        return False
    if _OPENING.match(question):
        return True
    if question.endswith("？"):
        return len(question) <= _FEW_CHARACTERS
    # "It ships today, shall I confirm?" has a statement before its comma.
    return len(question.split()) <= _FEW_WORDS and ", " not in question


def as_statement(sentence: str) -> str:
    """Turns "Did you know that it rains?" into "it rains.", for a model that reads only statements."""
    frame = _FRAME.match(sentence) if is_question(sentence) else None
    return f"{sentence[frame.end() :].rstrip(_CLOSERS + ''.join(_MARKS))}." if frame else sentence
