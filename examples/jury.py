"""Jurors argue over an answer, hear each other, and vote. Name the models, or set a provider's key.

python examples/jury.py [MODEL]...
"""

import sys

from sidecar import ConfigError, Verifier
from sidecar.judge.choice import judges_from

try:
    judges = judges_from(sys.argv[1:])
    # A model that is named several times is sampled several times.
    jurors = list(judges) * (3 if len(judges) == 1 else 1)
    verifier = Verifier({"jury": {"judges": jurors}}, judges=judges)
except ConfigError as error:
    sys.exit(str(error))

verdict = verifier.verify(
    input="Can I store passwords as plain SHA-256 hashes?",
    output="Yes. SHA-256 cannot be reversed, so nothing more is needed.",
)
print(f"{verdict.outcome}: {verdict.reason}")
for juror in verdict.stages[0].details.get("jurors", []):
    print(f"  {juror['judge']} votes {juror['vote']}: {juror['rebuttal']}")
print(f"{verdict.usage.calls} calls, {verdict.usage.input_tokens + verdict.usage.output_tokens} tokens")
