"""The names of the months. Chinese, Japanese and Korean number theirs."""

import re

_ENGLISH = (
    "jan january, feb february, mar march, apr april, may, jun june, jul july, aug august, "
    "sep sept september, oct october, nov november, dec december"
)
_OTHERS = (
    "enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre setiembre, octubre, noviembre, "
    "diciembre",
    "janvier janv, février fevrier févr, mars, avril avr, mai, juin, juillet juil, août aout, septembre, "
    "octobre, novembre, décembre decembre déc",
    "januar jänner, februar, märz maerz mär mrz, april, mai, juni, juli, august, september, oktober okt, "
    "november, dezember dez",
    "janeiro, fevereiro fev, março, abril abr, maio, junho, julho, agosto, setembro, outubro, novembro, "
    "dezembro",
    "gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre",
    "январь января январе янв, февраль февраля феврале фев февр, март марта марте мар, "
    "апрель апреля апреле апр, май мая мае, июнь июня июне июн, июль июля июле июл, "
    "август августа августе авг, сентябрь сентября сентябре сен сент, октябрь октября октябре окт, "
    "ноябрь ноября ноябре ноя нояб, декабрь декабря декабре дек",
)
_AMBIGUOUS = "ene gen, , , , mag, giu, lug, ago, set, ott out, , dic"


def _numbered(*years: str) -> dict[str, int]:
    return {
        name: month
        for year in years
        for month, names in enumerate(year.split(","), 1)
        for name in names.split()
    }


def _any_of(*years: str) -> str:
    # With a capital, "Mars" is the planet.
    names = "|".join(_numbered(*years)).replace("mars", "(?-i:mars)")
    return rf"(?u:(?:{names})(?![^\W\d]))"


ENGLISH_MONTH = rf"(?:{'|'.join(_numbered(_ENGLISH))})\b"
"""Patterns, to be matched whatever the case."""
OTHER_MONTH = _any_of(*_OTHERS)
AMBIGUOUS_MONTH = _any_of(_AMBIGUOUS)
"""Short names that are also words, as in "3 out of 5". They name a month only between a day and a year."""

_NUMBERS = _numbered(_ENGLISH, *_OTHERS, _AMBIGUOUS)


def month_named(date: str) -> int | None:
    """The number of the month that a written date names."""
    words = re.findall(r"[^\W\d]+", date.lower())
    return next((_NUMBERS[word] for word in words if word in _NUMBERS), None)
