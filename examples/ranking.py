"""Picks the best of several candidates. Needs a judge: name a model, or set a provider's key.

python examples/ranking.py [MODEL]...
"""

import sys

from sidecar import ConfigError, Verifier
from sidecar.judge.choice import judges_from

CRITERIA = [
    {"name": "correctness", "description": "Right for every input, the empty list too", "weight": 3},
    {"name": "clarity", "description": "Easy to read"},
]
CANDIDATES = [
    {"id": "naive", "output": "def mean(xs):\n    return sum(xs) / len(xs)"},
    {"id": "guarded", "output": "def mean(xs):\n    return sum(xs) / len(xs) if xs else None"},
    {"id": "wrong", "output": "def mean(xs):\n    return sum(xs) // 2"},
]

try:
    judges = judges_from(sys.argv[1:])
    verifier = Verifier({"rank": {"criteria": CRITERIA, "judges": list(judges)}}, judges=judges)
except ConfigError as error:
    sys.exit(str(error))

verdict = verifier.verify(input="Write mean(xs). It gives None for an empty list.", candidates=CANDIDATES)
print(f"{verdict.outcome}: {verdict.reason}")
for place, entry in enumerate(verdict.stages[0].details.get("ranking", []), 1):
    print(f"  {place}. {entry['id']}, with {entry['wins']} wins")
