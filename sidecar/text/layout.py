"""Takes out of a text what only lays it out, so that it is not read as a number. Offsets are kept."""

import re

_STEPS = (
    "passage|source|document|step|option|row|schritt|quelle|zeile|paso|fuente|opción|étape|passo|fonte|"
    "opzione|opção|шаг|источник|вариант"
)
_MARKERS = re.compile(
    r"""^[ \t\#*>(-]{0,12}\d{1,2}[.)、](?![\d.])
    | \[(?<!":\[)(?<!":\ \[)                                     # after a JSON key, a list is data
      (?: \^?\d{1,3} | \d\d?(?:[,-]\ ?\d\d?){1,20}
        | (?:doc|ref|cite|citation|source)[:_\ ]{0,2}\d{1,3}(?:[,-]\ ?\d{1,3}){0,20}
        | \d{1,3}(?::\d{1,3})?†[^\[\]\n]{0,200} )\]
    | 【\d{1,3}(?:(?::\d{1,3})?†[^【】\n]{0,200}|(?:,\ ?\d{1,3}){0,20})】
    | \ue200[^\ue200\ue201\n]{0,400}\ue201                      # ChatGPT's citations
    | <sup>\[?\d{1,3}(?:[,-]\ ?\d{1,3}){0,20}\]?</sup>
    | [ ](?<=[a-z][.?!][ ])[ ]?\d\d?\.(?=[ ][a-z])""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_REFERENCES = re.compile(
    rf"\b(?:(?:{_STEPS})s? \d\d?(?:(?:,|,? and| &|-) ?\d\d?){{0,8}}|(?:in|within) \d{{2,3}} words)\b",
    re.IGNORECASE,
)
_MAYBE_REFERENCE = re.compile(r" (?<=[^\W\d] )\d")
_ROW = re.compile(r"^[ \t]*+\|[ \t*]*+([^|\n]*+)\|", re.MULTILINE)
_INDEX_HEADINGS = {"", "#", "№", "n°", "nº", "n", "no", "nr", "row", "rank", "index", "step", "option"}
_INDEX_HEADINGS |= {"序号", "番号", "번호"}

_JOINED = re.compile(r",(?<=\d,)\d")
_LIST = re.compile(r"\[(?:-?\d++(?:\.\d++)?,)++-?\d++(?:\.\d++)?\]")
_RUN = re.compile(r"(?<![\d.,])(?:(?<=[A-Za-z\"]),|,(?<!\S,))?\d[\d.]*+(?:,++\d[\d.]*+)++(?:,[A-Za-z\",])?")
_ONE_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d(?=,))*+(?:,\d{3})++(?:\.\d++)?|\d[\d.]*+,\d++)\.*")
_HEADER = re.compile(r"(?:[^\W\d][^,]{0,60}+)?(?:,[^\W\d][^,]{0,60}+)++")
_QUOTED_CELL = re.compile(r'("[^"]*")')


def without_markers(text: str) -> str:
    """Blanks list markers, citation marks, row numbers, "step 2" and "in 50 words"."""
    text = _MARKERS.sub(_blank, text)
    if _MAYBE_REFERENCE.search(text):
        text = _REFERENCES.sub(_blank, text)
    return _without_row_numbers(text) if "|" in text else text


def with_cells_apart(text: str) -> str:
    """Makes a semicolon of each comma that parts numbers in a list or a row of CSV."""
    if not _JOINED.search(text):
        return text
    lines, commas = text.split("\n"), 0
    for index, line in enumerate(lines):
        if "," not in line:
            commas = 0
            continue
        parts = _QUOTED_CELL.split(line)
        if commas and commas == sum(part.count(",") for part in parts[::2]):
            parts[::2] = [part.replace(",", ";") for part in parts[::2]]
            lines[index] = "".join(parts)
        elif _JOINED.search(line):
            lines[index] = _RUN.sub(_parted, _LIST.sub(_parted, line))
        else:
            commas = line.count(",") if _HEADER.fullmatch(line.replace('"', "")) else 0
    return "\n".join(lines)


def _parted(run: re.Match[str]) -> str:
    return run[0] if _ONE_NUMBER.fullmatch(run[0]) else run[0].replace(",", ";")


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_row_numbers(text: str) -> str:
    """In a Markdown table, a first column that is headed as an index and counts up by one."""
    indexed, previous = False, None

    def row(match: re.Match[str]) -> str:
        nonlocal indexed, previous
        cell = match[1].strip("*. \t").lower()
        if not (cell.isdecimal() and len(cell) < 6):
            if not cell.startswith(("-", ":")):
                indexed, previous = cell in _INDEX_HEADINGS, None
            return match[0]
        indexed = indexed and (int(cell) <= 1 if previous is None else int(cell) == previous + 1)
        previous = int(cell)
        return _blank(match) if indexed else match[0]

    return _ROW.sub(row, text)
