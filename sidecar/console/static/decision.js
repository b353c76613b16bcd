import { $, call, openNext, toast, toastOnNextPage } from "./common.js";

const item = $("#item").dataset;
const address = `/api/items/${encodeURIComponent(item.id)}`;
const form = $("#actions");
const dialog = $("#correction");
const editor = dialog.querySelector("textarea");
const uncorrected = editor.value;
const settled = "settled" in item;
const IDLE_MS = 10 * 60 * 1000;

let busy = false;
let decided = settled;
let lastActive = Date.now();

// The claim is renewed while someone is at the page, so a forgotten tab does not hold an item for good.
async function holdClaim() {
  let seconds = 15;
  if (decided) return;
  if (Date.now() - lastActive < IDLE_MS) {
    try {
      seconds = (await call("PUT", `${address}/claim`)).seconds;
      $("#held").hidden = true;
    } catch (error) {
      $("#held").textContent = error.message;
      $("#held").hidden = busy;
    }
  }
  setTimeout(holdClaim, (seconds * 1000) / 3);
}

async function exclusively(work) {
  if (busy) return;
  busy = form.inert = true;
  try {
    await work();
  } catch (error) {
    busy = form.inert = false;
    if (dialog.open) dialog.querySelector("[role=alert]").textContent = error.message;
    else toast(error.message);
  }
}

// The correction is spliced in as written: parsing it here would round large integers.
async function decide(decision, done, correction = "null") {
  const ruling = JSON.stringify({
    decision,
    note: form.note.value.trim() || null,
    override: settled,
    scope: form.scope?.value ?? "item",
    as_of: Number(item.asOf),
  });
  const ruled = await call("POST", `${address}/decision`, `{"corrected_output":${correction},${ruling.slice(1)}`);
  decided = true;
  const others = ruled.others ? ` and ${ruled.others.toLocaleString("en")} more` : "";
  const message = ruled.result === "sent" ? `Sent, and waiting for the review role: ${item.event}` : `${done} ${item.event}${others}`;
  toastOnNextPage(message, settled ? null : location.href);
  if (settled) location.reload();
  else await openNext(item.id);
}

function correction() {
  // Compared here too, since a text area changes line ends.
  if (editor.value === uncorrected) throw new Error("Nothing was changed. To let the output through, approve it.");
  if (!("json" in editor.dataset)) return JSON.stringify(editor.value);
  if (JSON.parse(editor.value) === null) throw new Error("The corrected output cannot be null.");
  return editor.value;
}

const save = () => exclusively(() => decide("reject", "Corrected", correction()));

$("#approve").addEventListener("click", () => exclusively(() => decide("approve", "Approved")));
$("#dismiss").addEventListener("click", () => exclusively(() => decide("dismiss", "Dismissed")));
$("#reject").addEventListener("click", () => exclusively(() => decide("reject", "Rejected")));
$("#next").addEventListener("click", () => exclusively(() => openNext(item.id)));
$("#correct").addEventListener("click", () => dialog.showModal());
$("#save").addEventListener("click", save);
editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && save());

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
addEventListener("pagehide", () => decided || fetch(`${address}/claim`, { method: "DELETE", keepalive: true }));
addEventListener("pageshow", (event) => event.persisted && location.reload());

holdClaim();
