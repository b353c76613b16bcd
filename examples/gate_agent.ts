// An agent in TypeScript that has each answer verified before it shows it. Needs Node 22.18 or later, and no judge.
//
//   export GATE_TOKEN=$(openssl rand -hex 16)
//   sidecar broker &
//   sidecar run --config examples/gate_agent.yaml &
//   node examples/gate_agent.ts [http://127.0.0.1:8082]

const gate = process.argv[2] ?? "http://127.0.0.1:8082";

// The parts that this agent reads. The gate's /openapi.json has the whole of it, to generate types from.
interface Answer {
  outcome: "pass" | "fail" | "uncertain" | "unverified" | "skipped";
  action: "accept" | "retry" | "repair" | "escalate" | "reject" | "none";
  repaired_output: unknown;
  retry?: { attempt: number; feedback: string };
}

// Your model goes here, with `feedback` in its prompt. This stand-in forgets a field until it is told.
function answer(_task: string, feedback?: string): object {
  const reply = { reply: "It ships tomorrow." };
  return feedback ? { ...reply, order: 1042 } : reply;
}

async function verify(event: object): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    const response = await fetch(`${gate}/v1/verify?timeout=30`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${process.env.GATE_TOKEN}` },
      body: JSON.stringify(event),
    });
    const body = await response.text();
    if (response.ok) return JSON.parse(body);
    if (response.status !== 503 || tries === 5) throw new Error(`The gate said ${response.status}: ${body}`);
    await new Promise((wake) => setTimeout(wake, 1000 * Number(response.headers.get("retry-after") ?? 1)));
  }
}

async function reply(task: string): Promise<unknown> {
  // Every attempt has the same id, so that the sidecar knows that its request was answered.
  const id = crypto.randomUUID();
  let retry: Answer["retry"];
  for (;;) {
    const output = answer(task, retry?.feedback);
    const verdict = await verify({ id, attempt: retry?.attempt ?? 1, agent: "orders", input: task, output });
    if (verdict.action === "accept") return output;
    if (verdict.action === "repair") return verdict.repaired_output;
    if (!verdict.retry) return "I have passed your question on to a colleague.";
    retry = verdict.retry;
    console.log(`asked for attempt ${retry.attempt}: ${retry.feedback}`);
  }
}

reply("Where is order 1042?").then((shown) => console.log(JSON.stringify(shown)));
