"""Fits the weights of `entailment` on half the groups of RAGTruth and SummEdits, and suggests its thresholds.

With `--write` it replaces sidecar/stages/local/support/weights.json. It never reads a held-out group.
"""

import asyncio
import re
import zlib
from collections import Counter, defaultdict
from contextlib import nullcontext
from difflib import SequenceMatcher
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tokenizers import Tokenizer

from benchmarks import harness
from benchmarks.entailment import auroc, labelled
from benchmarks.remembered import RememberingLibrary, held_out
from sidecar.events import AgentOutput, StageResult
from sidecar.models.nli import Inference
from sidecar.models.settings import DEFAULT_NLI
from sidecar.stages.local.entailment import Entailment
from sidecar.stages.local.support.combination import Combination, Fitted, all_signals

WEIGHTS = harness.ROOT / "sidecar" / "stages" / "local" / "support" / "weights.json"
FOLDS = 5
PROBE_RIDGE, RIDGE = 0.1, 5.0
# Below the promised 5% and 15%, since other groups will differ: false failures come in clusters, as
# the summaries of one source share most of their sentences.
FAILED_SUPPORTED, PASSED_UNSUPPORTED = 0.01, 0.13


def mark_edits(rows):
    """SummEdits has no spans. An edit is a word that follows another as in no supported summary of its source."""

    def pairs(text):
        words = list(re.finditer(r"\w+", text))
        return zip(words, pairwise(["", *(word[0].lower() for word in words)]), strict=True)

    sound = defaultdict(set)
    for row in rows:
        if row["label"] == "supported":
            sound[row["group"]].update(pair for _, pair in pairs(row["output"]))
    for row in rows:
        edits = [word for word, pair in pairs(row["output"]) if pair not in sound[row["group"]]]
        row["spans"] = [{"start": word.start(), "end": word.end()} for word in edits]


def token_labels(row, statement, tokenizer):
    """Carries the spans over to the claim's wording, which leaves out citations and the like."""
    marked, wording = np.zeros(len(row["output"])), np.zeros(len(statement.text))
    for span in row["spans"]:
        marked[span["start"] : span["end"]] = 1
    start, end = statement.place.start, statement.place.end
    if marked[start:end].any():
        blocks = SequenceMatcher(None, row["output"][start:end], statement.text, autojunk=False)
        for theirs, ours, size in blocks.get_matching_blocks():
            wording[ours : ours + size] = marked[start + theirs : start + theirs + size]
    offsets = tokenizer.encode(statement.text, add_special_tokens=False).offsets
    return np.float32([wording[max(0, stop - 1)] for _, stop in offsets])


async def gather(data, library):
    sets = {
        name: [row for row in rows if not held_out(row["group"])] for name, rows in labelled(data).items()
    }
    del sets["MTRAG"], sets["ExpertQA"]
    mark_edits(sets["SummEdits"])
    tokenizer = Tokenizer.from_file(str(library.pull(DEFAULT_NLI, "cross-encoder") / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    outputs = []
    for name, rows in sets.items():
        for row in rows:
            brief = await Entailment().brief(AgentOutput.model_validate(row), library, nullcontext)
            if isinstance(brief, str | StageResult):
                continue
            cases = [case for case in brief.cases if case.premise is not None]
            results = library.nli().compute([(case.premise, case.statement.text) for case in cases])
            claims = [
                SimpleNamespace(
                    signals=all_signals(case.signals, Inference(entailment, contradiction)),
                    states=states.astype(np.float16),
                    labels=token_labels(row, case.statement, tokenizer),
                )
                for case, (entailment, contradiction, states) in zip(cases, results, strict=True)
            ]
            fold, bad = zlib.crc32(row["group"].encode()) % FOLDS, row["label"] == "unsupported"
            outputs.append(
                SimpleNamespace(set=name, fold=fold, bad=bad, claims=claims, count=len(brief.cases))
            )
    # Each set and each label weighs the same, or the model would learn the sets' base rates.
    sizes = Counter((output.set, output.bad) for output in outputs)
    for output in outputs:
        output.weight = len(outputs) / len(sizes) / sizes[output.set, output.bad]
    return outputs


def fit_probe(outputs):
    """Ridge regression of "this token is in a marked span". Each claim gets its signal from the other folds."""
    grams, moments = [0] * FOLDS, [0] * FOLDS
    for fold in range(FOLDS):
        claims = [(claim, output) for output in outputs if output.fold == fold for claim in output.claims]
        for start in range(0, len(claims), 200):
            chunk = claims[start : start + 200]
            states = np.concatenate([claim.states for claim, _ in chunk]).astype(np.float32)
            # An edit is a word or two, so its set's tokens count double.
            shares = [output.weight * (1 + (output.set == "SummEdits")) for _, output in chunk]
            root = np.sqrt(np.repeat(shares, [len(claim.labels) for claim, _ in chunk])).astype(np.float32)
            design = np.c_[states, np.ones(len(states), np.float32)] * root[:, None]
            grams[fold] += (design.T @ design).astype(np.float64)
            moments[fold] += design.T @ (np.concatenate([claim.labels for claim, _ in chunk]) * root)

    def solve(without):
        gram, moment = (
            sum(part for fold, part in enumerate(parts) if fold != without) for parts in (grams, moments)
        )
        penalty = np.r_[np.full(len(gram) - 1, PROBE_RIDGE * gram.diagonal()[:-1].mean()), 0]
        return np.linalg.solve(gram + np.diag(penalty), moment).astype(np.float32)

    for fold in range(FOLDS):
        weights = solve(fold)
        for claim in (claim for output in outputs if output.fold == fold for claim in output.claims):
            claim.signals["probe"] = float(
                (claim.states.astype(np.float32) @ weights[:-1]).max() + weights[-1]
            )
    return solve(None)


def logistic(design, labels, weights, ridge):
    """The weights of the columns, then the intercept."""
    scale = design.std(axis=0) + 1e-9
    design = np.c_[design / scale, np.ones(len(design))]
    penalty = np.r_[np.full(len(scale), ridge), 0]

    def loss(theta):
        odds = design @ theta
        value = weights @ (np.logaddexp(0, odds) - labels * odds) + penalty @ theta**2 / 2
        return value, design.T @ (weights * (expit(odds) - labels)) + penalty * theta

    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x / np.r_[scale, 1]


def fit_combination(outputs, names):
    claims = [(claim, output.weight) for output in outputs for claim in output.claims]
    design = np.array([[claim.signals[name] for name in names] for claim, _ in claims], float)
    labels = np.array([claim.labels.any() for claim, _ in claims], float)
    theta = logistic(design, labels, np.array([weight for _, weight in claims]), RIDGE)
    line = Combination(weights=dict(zip(names, theta.round(3).tolist(), strict=False)), slope=1, intercept=0)
    judged = [output for output in outputs if output.claims]
    worst = [[max(line.doubt(claim.signals, output.count) for claim in output.claims)] for output in judged]
    bad, weights = np.array([(output.bad, output.weight) for output in judged]).T
    line.slope, line.intercept = logistic(np.array(worst), bad, weights, 0).round(3).tolist()
    return line


def cross_validated(outputs, names):
    lines = [
        fit_combination([output for output in outputs if output.fold != fold], names) for fold in range(FOLDS)
    ]
    return np.array(
        [
            min(
                (lines[output.fold].score(claim.signals, output.count) for claim in output.claims),
                default=1.0,
            )
            for output in outputs
        ]
    )


async def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--write", action="store_true")
    arguments, library = parser.parse_args(), RememberingLibrary()
    outputs = await gather(arguments.data, library)
    probe = fit_probe(outputs)
    every = list(next(claim for output in outputs for claim in output.claims).signals)
    signals = {
        "with_probe": every,
        "with_words": [name for name in every if name != "probe"],
        "model_only": ["entailment", "contradiction"],
    }
    bad, sets = np.array([output.bad for output in outputs]), np.array([output.set for output in outputs])
    names, corpora, lines = list(dict.fromkeys(sets.tolist())), [sets == "SummEdits", sets != "SummEdits"], []
    for title, used in signals.items():
        scores = cross_validated(outputs, used)
        threshold = max(np.quantile(scores[(sets == name) & bad], 1 - PASSED_UNSUPPORTED) for name in names)
        fail_below = min(np.quantile(scores[corpus & ~bad], FAILED_SUPPORTED) for corpus in corpora)
        figures = [*(auroc(scores[sets == name], bad[sets == name]) for name in names), threshold, fail_below]
        lines.append([title, *(f"{figure:.3f}" for figure in figures)])
    header = ["Combination", *names, "threshold", "fail_below"]
    harness.table("Cross-validated AUROC on the fitting groups: for tuning, not to report", header, lines)
    if arguments.write:
        result = Fitted(
            model_weights=library.nli().weights,
            probe_bias=round(float(probe[-1]), 5),
            probe_weights=[round(weight, 5) for weight in probe[:-1].tolist()],
            **{title: fit_combination(outputs, used) for title, used in signals.items()},
        )
        WEIGHTS.write_text(re.sub(r"\n +(?=-?\d)", " ", result.model_dump_json(indent=1)) + "\n")


if __name__ == "__main__":
    asyncio.run(main())
