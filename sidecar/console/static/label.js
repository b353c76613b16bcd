import { call, explain, keepTyped, toastOnNextPage } from "./common.js";

for (const form of document.querySelectorAll(".labelling")) {
  const forgetTyped = keepTyped(form.note, `label ${form.dataset.id}`);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", async ({ target }) => {
    if (!target.matches("button") || form.inert) return;
    form.inert = true;
    const labelling = { id: form.dataset.id, label: target.value, note: form.note.value.trim() || null };
    try {
      const labelled = await call("POST", "/api/labels", JSON.stringify(labelling));
      forgetTyped();
      if (labelled.result === "sent") toastOnNextPage("Sent, and waiting for the review role.");
      else toastOnNextPage(`Labelled ${target.value}. It is now in the export.`, `/items/${encodeURIComponent(labelled.id)}`);
      location.reload();
    } catch (error) {
      form.inert = false;
      explain(form.querySelector("[role=alert]"), error);
    }
  });
}
