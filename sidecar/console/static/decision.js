import { $, ask, call, explain, keepTyped, openNext, toast, toastOnNextPage } from "./common.js";

const item = $("#item").dataset;
const address = `/api/items/${encodeURIComponent(item.id)}`;
const form = $("#actions");
const settled = "settled" in item;
const claim = `${address}/claim?tab=${Math.random().toString(36).slice(2)}`;
const IDLE_MS = 10 * 60 * 1000;
// Longer than the gap in a double click or a double key press.
const PAUSE_MS = 700;
const RESEND_MS = 2000;
const WORDS = {
  approve: ["Approve", "Approved"],
  dismiss: ["Dismiss", "Dismissed"],
  reject: ["Reject", "Rejected"],
  correct: ["Correct", "Corrected"],
};

let busy = false;
let decided = settled;
let lastActive = Date.now();
let forgetTyped = [];

// The claim is renewed while someone is at the page, so a forgotten tab does not hold an item for good.
async function holdClaim() {
  let seconds = 15;
  if (decided) return;
  if (Date.now() - lastActive < IDLE_MS) {
    try {
      seconds = (await call("PUT", claim)).seconds;
      $("#held").hidden = true;
    } catch (error) {
      if (!busy) explain($("#held"), error);
    }
  }
  setTimeout(holdClaim, (seconds * 1000) / 3);
}

// A press that comes right after the page has turned was meant for the page before. Each one prolongs the pause.
function pauseDecisions() {
  const buttons = document.querySelectorAll("#approve, #dismiss, #reject, #undo");
  const over = new AbortController();
  let timer;
  function prolong() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      over.abort();
      for (const button of buttons) button.disabled = false;
    }, PAUSE_MS);
  }
  for (const button of buttons) button.disabled = true;
  addEventListener("keydown", (event) => /^[adr]$/i.test(event.key) && !event.target.matches("input, textarea") && prolong(), { signal: over.signal });
  prolong();
}

function showAgain(...message) {
  toastOnNextPage(...message);
  sessionStorage.setItem("just turned", item.id);
  location.reload();
}

// `work` returns true if the page is about to turn.
async function exclusively(work) {
  if (busy) return;
  busy = true;
  try {
    if (await work()) return;
  } catch (error) {
    show(error);
  }
  busy = false;
  if (form) form.inert = false;
}

function show(error) {
  explain($("dialog[open] [role=alert]") ?? $("#problem") ?? $("#held"), error);
}

// What was not confirmed may have been lost, or may still arrive. A repeat counts once, so it is safe.
async function sendUntilAnswered(path, body) {
  for (let repeat = false; ; repeat = true) {
    try {
      return await call("POST", path, body);
    } catch (error) {
      if (!(error.unanswered || error.status === 504 || (repeat && error.status === 503))) throw error;
    }
    show(new Error("It is not confirmed yet, so it may or may not take effect. While this page is open, it is sent again until it is."));
    await new Promise((resolve) => setTimeout(resolve, RESEND_MS));
  }
}

// The correction is spliced in as written: parsing it here would round large integers.
async function decide(choice, correction = "null") {
  const scope = form.scope?.value ?? "item";
  if (scope === "group" && choice === "correct") throw new Error("A correction fits only items with the same output, not a whole group.");
  if (scope !== "item") {
    if (choice === "approve") choice = "dismiss";
    const question = $(`#ask-${scope}`);
    for (const verb of question.querySelectorAll("[data-verb]")) verb.textContent = WORDS[choice][0];
    question.querySelector("[data-dismissing]").hidden = choice !== "dismiss";
    if (!(await ask(question))) return false;
  }
  form.inert = true;
  const ruling = JSON.stringify({
    decision: choice === "correct" ? "reject" : choice,
    note: form.note.value.trim() || null,
    override: settled,
    replaces: form.dataset.standing || null,
    scope,
    as_of: Number(item.asOf),
  });
  const slow = setTimeout(() => toast("Waiting for Kafka to confirm it…"), 3000);
  const ruled = await sendUntilAnswered(`${address}/decision`, `{"corrected_output":${correction},${ruling.slice(1)}`).finally(() => clearTimeout(slow));
  decided = true;
  for (const forget of forgetTyped) forget();
  const others = ruled.others ? ` and ${ruled.others.toLocaleString("en")} more` : "";
  const message =
    ruled.result === "sent"
      ? `Sent: ${item.event}${scope === "item" ? "" : " and its group"}. It takes effect when the review role reads it.`
      : `${WORDS[choice][1]} ${item.event}${others}`;
  if (settled) showAgain(message);
  else {
    toastOnNextPage(message, location.href, others ? "Open to undo" : "Open");
    // The decision is made, whatever keeps the next item from opening.
    await openNext(item.id).catch(() => location.reload());
  }
  return true;
}

async function correct(editor) {
  // Compared here too, since a text area changes line ends.
  if (editor.value === editor.defaultValue.replace(/\r\n?/g, "\n")) throw new Error("Nothing was changed. To let the output through, approve it.");
  const empty = !editor.value.trim();
  if (empty && !(await ask($("#empty")))) return false;
  if (empty || !("json" in editor.dataset)) return decide("correct", JSON.stringify(editor.value));
  if (JSON.parse(editor.value) === null) throw new Error("The corrected output cannot be null.");
  return decide("correct", editor.value);
}

async function undo() {
  const undone = await sendUntilAnswered(`${address}/undo`);
  const kept = undone.kept ? ` ${undone.kept.toLocaleString("en")} had been decided again or erased, and stay.` : "";
  showAgain(undone.result === "sent" ? "Sent. It is undone when the review role reads it." : `Undone: ${undone.returned.toLocaleString("en")} back in the queue.${kept}`);
  return true;
}

if (form) {
  const editor = $("#correction textarea");
  const save = () => exclusively(() => correct(editor));
  forgetTyped = [keepTyped(form.note, `note ${item.id}`), keepTyped(editor, `correction ${item.id}`)];
  for (const choice of ["approve", "dismiss", "reject"]) {
    $(`#${choice}`).addEventListener("click", () => exclusively(() => decide(choice)));
  }
  $("#next").addEventListener("click", () => exclusively(() => openNext(item.id).then(() => true)));
  $("#correct").addEventListener("click", () => busy || $("#correction").showModal());
  $("#save").addEventListener("click", save);
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
  $("#widen")?.addEventListener("click", () => {
    const choices = [...form.scope];
    choices[(choices.findIndex((choice) => choice.checked) + 1) % choices.length].checked = true;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    form.note.blur();
  });
  for (const name of ["keydown", "pointermove", "wheel"]) {
    addEventListener(name, () => (lastActive = Date.now()), { passive: true });
  }
  addEventListener("pagehide", () => decided || fetch(claim, { method: "DELETE", keepalive: true }));
  holdClaim();
}

$("#undo")?.addEventListener("click", () => exclusively(undo));
addEventListener("pageshow", (event) => event.persisted && location.reload());
if (sessionStorage.getItem("just turned") === item.id) pauseDecisions();
sessionStorage.removeItem("just turned");
