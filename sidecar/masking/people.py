"""Names and street addresses, through Presidio. It runs only recognizers that contact nothing."""

import threading
from functools import cache
from typing import Any

from sidecar import installing
from sidecar.errors import ConfigError
from sidecar.masking.hits import Hit, merged

# spaCy's memory grows with the text, and Presidio's time with the square of its results.
_PART = 4000
_OVERLAP = 300

# The model knows places, but "Paris" is no one's address. A street with a house number is.
_NAME = r"\p{Lu}[\p{L}'’.-]{0,30}+"
_UNIT = r"(?:Apt|Apartment|Suite|Unit|Flat)\.? #?\d{1,5}[A-Z]?"
_STREETS = (
    rf"\b\d{{1,6}}[A-Za-z]?,? (?:(?:{_NAME}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}"
    r"(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Square|Sq|Terrace"
    rf"|Way|Parkway|Pkwy|Highway|Hwy|Circle|Crescent|Close|Gardens|Plaza|Trail)\b(?:\.?,? {_UNIT})?",
    r"\b\d{1,4},? (?:[Rr]ue|[Aa]venue|[Bb]oulevard|[Cc]hemin|[Qq]uai) (?:d[eu]s? |la |[ld]['’]){0,2}"
    rf"{_NAME}(?: {_NAME}){{0,2}}",
    rf"\b(?:Via|Viale|Piazza|Calle|Avenida|Rua|[Uu]l\.) (?:\p{{L}}{{1,20}}+ ){{0,3}}{_NAME},? \d{{1,4}}\b",
    r"\b(?:\p{Lu}[\p{L}-]{1,30}(?:stra(?:ss|ß)e|str\.|weg|gasse|platz|straat|laan|gatan|vägen|veien|vej|katu)"
    rf"|{_NAME} (?:Stra(?:ss|ß)e|Str\.|Weg|Platz|Allee)) \d{{1,4}}[a-z]?\b",
    rf"\b(?:P\.? ?O\.? Box \d{{1,6}}|{_UNIT})\b",
)


class People:
    """Finds names and street addresses in the language of one spaCy model."""

    def __init__(self, nlp: Any) -> None:
        from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer, RecognizerRegistry
        from presidio_analyzer.nlp_engine import SpacyNlpEngine
        from presidio_analyzer.predefined_recognizers import SpacyRecognizer
        from regex import MULTILINE

        self._language = language = nlp.lang
        # Handed a loaded model, Presidio does not download one.
        engine = SpacyNlpEngine(models=[{"lang_code": language, "model_name": nlp.meta["name"]}])
        engine.nlp = {language: nlp}
        streets = [Pattern("street", street, 0.6) for street in _STREETS]
        recognizers = [
            SpacyRecognizer(supported_language=language, supported_entities=["PERSON"]),
            PatternRecognizer("ADDRESS", None, language, streets, global_regex_flags=MULTILINE),
        ]
        registry = RecognizerRegistry(recognizers, supported_languages=[language])
        self._analyzer = AnalyzerEngine(registry, engine, supported_languages=[language])
        self._one_at_a_time = threading.Lock()

    def find(self, text: str) -> list[Hit]:
        hits = []
        for offset in range(0, max(len(text) - _OVERLAP, 1), _PART - _OVERLAP):
            with self._one_at_a_time:
                results = self._analyzer.analyze(text[offset : offset + _PART], self._language)
            for result in results:
                start, end = offset + result.start, offset + result.end
                written = text[start:end]
                if result.entity_type == "ADDRESS":
                    hits.append(Hit("address", start, end, written))
                # The model also takes ids and JSON keys for names.
                elif not any(character.isdigit() or character in '_"' for character in written):
                    hits.append(Hit("name", start, end, written))
        return merged(hits)


@cache
def load(model: str) -> People:
    """One copy of a model, however many chains name it."""
    try:
        import presidio_analyzer  # noqa: F401
        import spacy
    except ImportError:
        raise ConfigError(
            f"pii: names and addresses need Presidio: {installing.command('presidio')}"
        ) from None
    try:
        nlp = spacy.load(model, exclude=["parser", "senter"])
    except OSError:
        raise ConfigError(
            f"pii: the spaCy model {model!r} is not installed. Run `python -m spacy download {model}`, "
            "or set spacy_model to another model or its folder."
        ) from None
    if "ner" not in nlp.pipe_names:
        raise ConfigError(f"pii: the spaCy model {model!r} has no `ner` component, so it finds no names")
    return People(nlp)
