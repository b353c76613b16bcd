"""Holds a RAG answer to the passages that it was given. Needs a judge: name a model, or set a provider's key.

python examples/rag_grounding.py [MODEL]
"""

import sys

from sidecar import ConfigError, Verifier
from sidecar.judge.choice import judges_from

PASSAGES = [
    {"id": "returns", "text": "Items can be returned within 30 days. Refunds go to the original card."},
    {"id": "shipping", "text": "Orders over 50 euros ship free."},
]
ANSWERS = [
    "Items can be returned within 30 days.",
    "Items can be returned within 30 days. We also collect them from your door.",
]

try:
    verifier = Verifier("secrets", "grounded", judges=judges_from(sys.argv[1:]))
except ConfigError as error:
    sys.exit(str(error))

for answer in ANSWERS:
    verdict = verifier.verify(input="How do returns work?", output=answer, sources=PASSAGES)
    print(f"{verdict.outcome}: {verdict.reason}")
    for finding in verdict.stages[-1].findings:
        print(f"  {finding.kind}: {answer[finding.start : finding.end]}")
