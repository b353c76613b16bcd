"""Every judged stage, once, against a real small LLM. It shows that the plumbing works, not that it judges well.

The first run installs llama.cpp and converts the model (about 1 GB of downloads). It takes minutes on a CPU.
"""

import re
import sys

import httpx

from benchmarks import harness
from benchmarks.small_llm import CONTEXT, MODEL, serving
from sidecar import Verifier
from sidecar.chain.registry import BUILT_IN

SOURCE = (
    "The Harbour Line opened in 1998. It has 14 stations, and trains run every six minutes at peak times."
)
EVENT = {
    "input": [
        {"role": "system", "content": "You answer questions about the metro, in one sentence."},
        {"role": "user", "content": "How many stations does the Harbour Line have?"},
    ],
    "sources": [SOURCE],
    "output": "The Harbour Line has 14 stations.",
}
CANDIDATES = [{"id": "right", "output": EVENT["output"]}, {"id": "wrong", "output": "It has 40 stations."}]
STAGES = [name for name, path in BUILT_IN.items() if ".judged." in path]
OPTIONS = {"panel": {"judges": ["small"] * 2}, "jury": {"judges": ["small"] * 2}}


def generated(url: str) -> int:
    """The tokens that llama.cpp says it has written."""
    metrics = httpx.get(url.removesuffix("/v1") + "/metrics", trust_env=False).text
    return int(float(re.search(r"^llamacpp:tokens_predicted_total (\S+)", metrics, re.MULTILINE)[1]))


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("stages", nargs="*", default=STAGES)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    unclean, written = [], 0
    with serving(arguments.threads) as url:
        judge = {
            "model": MODEL,
            "api_base": url,
            "context_tokens": CONTEXT,
            "concurrency": 1,
            "timeout": 1800,
        }
        print(f"{MODEL}, 8-bit, under llama.cpp. Target: a valid result or a clean error from each stage.\n")
        print(
            "| Stage | Outcome | Score | Calls | Tokens in | Tokens out | Error |\n|---|---|---|---|---|---|---|"
        )
        for stage in arguments.stages:
            event = EVENT | {"output": None, "candidates": CANDIDATES} if stage == "rank" else EVENT
            verdict = Verifier({stage: OPTIONS.get(stage)}, judges={"small": judge}).verify(event)
            usage, first = verdict.usage, verdict.stages[0]
            errors = [entry for entry in verdict.stages if entry.outcome == "error"]
            if not usage.calls or any(entry.details["code"] != "bad_reply" for entry in errors):
                unclean.append(stage)
            written += usage.output_tokens
            score = "" if first.score is None else f"{first.score:.2f}"
            cells = stage, verdict.outcome, score, usage.calls, usage.input_tokens, usage.output_tokens
            print("|", " | ".join(map(str, (*cells, errors[0].reason if errors else ""))), "|", flush=True)
        print(f"\nOutput tokens: {written} in verdicts, {generated(url)} by the server's own count.")
    if unclean:
        sys.exit(f"Neither a valid result nor a clean error: {', '.join(unclean)}")


if __name__ == "__main__":
    main()
