"""Stands in for an agent: it asks the sidecar about each canned reply before it would send it."""

import itertools
import json
import os
import time
import urllib.request

SOURCE = "Orders over 40 euros ship free, and arrive within 3 days."

for reply in itertools.cycle(
    ["Your order arrives within 3 days.", "You can also write to jane.doe@gmail.com."]
):
    event = {"agent": "example", "input": "When will my order come?", "sources": SOURCE, "output": reply}
    request = urllib.request.Request(
        os.environ["VERDICT_URL"] + "/v1/verify",
        json.dumps(event).encode(),
        {"Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=130) as answer:
        verdict = json.load(answer)
    print(verdict["outcome"], verdict["reason"], flush=True)
    time.sleep(10)
