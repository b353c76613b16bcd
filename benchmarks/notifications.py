"""A flood of escalations through a kill, against stand-ins; and with --phoenix, scores in a real Phoenix."""

import time
import uuid
from collections import Counter

import httpx
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider

from benchmarks import harness
from tests.support.receivers import Slack, Webhook
from tests.support.service import wait_for

STAGES = [{"predicate": {"forbids": ["guarantee"]}}]
CHAINS = {"main": {"stages": STAGES, "on_fail": "escalate", "on_unverified": "escalate"}}
BAD, GOOD = "We guarantee a refund.", "Your refund is on its way."
FLOOD, SECONDS, SPANS, LATE = 10_000, 50, 200, 10


def flood(site):
    """The process is killed halfway. Slack is down for the first third, and then asks for a pause."""
    with Webhook() as hook, Slack() as slack:
        receivers = [{"url_env": "HOOK"}, {"url_env": "SLACK", "format": "slack", "events": ["escalation"]}]
        options = {"env": {"HOOK": hook.url, "SLACK": slack.url}, "chains": CHAINS, "notify": receivers}
        slack.outage, slack.troubles = 503, [(429, {"retry-after": "3"})]
        process, began, each = site.start("verify", "notify", **options), time.monotonic(), FLOOD // SECONDS
        for second in range(SECONDS):
            time.sleep(max(began + second - time.monotonic(), 0))
            numbers = range(second * each, (second + 1) * each)
            site.send(*({"id": f"e{n}", "agent": f"agent-{n % 20}", "output": BAD} for n in numbers))
            if second == SECONDS // 3:
                slack.outage = None
            if second == SECONDS // 2:
                process.kill()
                process = site.start("verify", "notify", ready=False, **options)

        def in_slack():
            return [int(message["text"].split()[0].replace(",", "")) for message in slack.accepted]

        wait_for(lambda: min(hook.count("escalation"), sum(in_slack())) >= FLOOD, "the digests", 400)
        process.stop()
    return [
        ["JSON", len(hook.messages("escalation")), f"{hook.count('escalation'):,}"],
        ["Slack", len(in_slack()), f"{sum(in_slack()):,}"],
    ]


def scores(site, url):
    """Some spans reach Phoenix only after their verdicts. The service then restarts, and a reviewer decides."""
    project = f"scores-{uuid.uuid4().hex[:8]}"
    provider = TracerProvider(resource=Resource({"openinference.project.name": project}))
    spans = [provider.get_tracer("agent").start_span("answer") for _ in range(SPANS)]
    exporter, ids = OTLPSpanExporter(f"{url}/v1/traces"), [f"{s.context.span_id:016x}" for s in spans]
    for span in spans:
        span.end()
    exporter.export(spans[LATE:])

    def annotations():
        found = []
        for start in range(0, SPANS, 50):
            asked = {"span_ids": ids[start : start + 50], "limit": 1000}
            reply = httpx.get(f"{url}/v1/projects/{project}/span_annotations", params=asked, timeout=60)
            found += reply.json()["data"] if reply.is_success else []
        time.sleep(1)
        return Counter((each["name"], each["result"]["label"], each["annotator_kind"]) for each in found)

    def send():
        for number, (span, span_id) in enumerate(zip(spans, ids, strict=True)):
            parent = {"traceparent": f"00-{span.context.trace_id:032x}-{span_id}-01"}
            site.send({"id": f"e{number}", "output": GOOD if number % 4 else BAD}, headers=parent)

    options = {"chains": CHAINS, "scores": [{"format": "phoenix", "url": url}]}
    options["env"] = {
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{url}/v1/traces",
        "OTEL_RESOURCE_ATTRIBUTES": f"openinference.project.name={project}",
    }
    process = site.start("verify", "review", "scores", **options)
    send()
    wait_for(lambda: annotations().total() >= SPANS - LATE, "the verdicts", 300)
    exporter.export(spans[:LATE])
    process.kill()
    send()
    for number, item in enumerate(site.read("escalations", SPANS // 4)[: SPANS // 4]):
        decision = "reject" if number % 5 else "approve"
        site.send(
            {"verdict_id": item["verdict"]["id"], "decision": decision, "reviewer": "script"}, topic="reviews"
        )
    process = site.start("verify", "review", "scores", **options)
    wait_for(lambda: annotations().total() >= SPANS * 5 // 4, "the decisions", 300)
    process.stop()
    return [[*key, count] for key, count in sorted(annotations().items())]


def main():
    parser = harness.parser(__doc__)
    parser.add_argument(
        "--phoenix", help="the address of a Phoenix without sign-in, in which to make a project"
    )
    arguments = parser.parse_args()
    with harness.broker() as bootstrap, harness.site(bootstrap) as site:
        if arguments.phoenix:
            title = f"Annotations on {SPANS} spans, a quarter of them failed and reviewed"
            harness.table(title, ["Name", "Label", "Annotator", "Count"], scores(site, arguments.phoenix))
        else:
            title = f"{FLOOD:,} escalations in {SECONDS} s, through a kill"
            harness.table(title, ["Stand-in", "Messages", "Escalations in them"], flood(site))


if __name__ == "__main__":
    main()
