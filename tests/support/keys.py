"""Credentials for tests, made at run time so that no scanner finds one in the source."""

import random
import string

ALNUM = string.ascii_letters + string.digits


def noise(length, alphabet=ALNUM, seed=0):
    return "".join(random.Random(f"{seed}/{length}").choices(alphabet, k=length))


def openai_key(seed=0):
    return "sk-" + "proj-" + noise(64, seed=seed)


def private_key(kind="RSA ", lines=6):
    body = [noise(64, ALNUM + "+/", seed) for seed in range(lines)] + [noise(10) + "=="]
    return "\n".join(
        [f"-----BEGIN {kind}PRIVATE" + " KEY-----", *body, f"-----END {kind}PRIVATE" + " KEY-----"]
    )
