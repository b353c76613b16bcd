import { $, ask, call } from "./common.js";

const form = $("#export");
const problem = form.querySelector("[role=alert]");
const frame = $("iframe");
const download = $("#download");

async function inspect() {
  const body = form.file.files[0] ?? new Blob([form.pasted.value]);
  if (!body.size) throw new Error("Choose a file that is not empty, or paste an export.");
  if (body.size > form.dataset.maxMb * 2 ** 20) throw new Error(form.dataset.tooLarge);
  const query = { name: body.name ?? "the pasted text", embeddings: form.embeddings.checked, page: true };
  if (form.judge?.checked) {
    if (!(await ask($("#consent")))) return;
    Object.assign(query, { judge: true, confirm: form.judge.value });
  }
  frame.hidden = download.hidden = true;
  Object.assign($("#start"), { disabled: true, textContent: "Inspecting…" });
  const { report, page } = await call("POST", `/api/inspect?${new URLSearchParams(query)}`, body, { headers: {} });
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([JSON.stringify(report, null, 2)], { type: "application/json" }));
  frame.hidden = download.hidden = false;
  frame.srcdoc = page;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  problem.hidden = true;
  await inspect().catch((error) => {
    // The last report would pass for this file's.
    frame.hidden = download.hidden = true;
    Object.assign(problem, { hidden: false, textContent: error.message });
  });
  Object.assign($("#start"), { disabled: false, textContent: "Inspect" });
});

form.pasted.addEventListener("input", () => (form.file.value = ""));
form.file.addEventListener("change", () => (form.pasted.value = ""));
form.addEventListener("dragover", (event) => event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.file.files = event.dataTransfer.files;
  form.pasted.value = "";
});

const fit = () => (frame.style.height = `${frame.contentDocument.documentElement.offsetHeight + 4}px`);
frame.addEventListener("load", () => frame.hidden || (fit(), download.scrollIntoView({ behavior: "smooth" })));
addEventListener("resize", fit);
