"""How well evidence supports a claim: the parts of the `entailment` stage."""
