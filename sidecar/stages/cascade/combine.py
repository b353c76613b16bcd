"""One score from the scores of several cheap tiers, by logistic regression."""

from collections.abc import Sequence
from math import log, tanh
from random import Random

Scores = tuple[float | None, ...]
"""None for a tier that did not apply."""

_EPOCHS = 15


def train(passes: Sequence[Scores], failures: Sequence[Scores]) -> tuple[float, ...]:
    """A weight for each feature, and then the intercept: plain numbers, since state is never pickled."""
    from river import linear_model, optim, preprocessing

    rows = [(dict(enumerate(_features(scores))), True) for scores in passes]
    rows += [(dict(enumerate(_features(scores))), False) for scores in failures]
    scaler = preprocessing.StandardScaler()
    for features, _ in rows:
        scaler.learn_one(features)
    scaled = [(scaler.transform_one(features), passed) for features, passed in rows]
    model = linear_model.LogisticRegression(optimizer=optim.SGD(0.02), l2=0.001)
    random = Random(0)
    for _ in range(_EPOCHS):
        random.shuffle(scaled)
        for features, passed in scaled:
            model.learn_one(features, passed)
    columns = rows[0][0]
    weights = [
        model.weights[at] / scaler.vars[at] ** 0.5 if scaler.vars[at] > 1e-12 else 0.0 for at in columns
    ]
    return (*weights, model.intercept - sum(weights[at] * scaler.means[at] for at in columns))


def combined(weights: Sequence[float], scores: Scores) -> float:
    total = sum(weight * value for weight, value in zip(weights, [*_features(scores), 1], strict=True))
    return (1 + tanh(total / 2)) / 2


def _features(scores: Scores) -> list[float]:
    """Log-odds, since models crowd their scores near 0 and 1, and whether each is missing."""
    odds = [0.0 if score is None else log((score + 0.001) / (1.001 - score)) for score in scores]
    return [*odds, *(float(score is None) for score in scores)]
