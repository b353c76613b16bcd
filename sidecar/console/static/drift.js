import { $, call, toast, toastOnNextPage } from "./common.js";

function onClick(selector, act) {
  for (const button of document.querySelectorAll(selector)) {
    button.addEventListener("click", async () => {
      button.disabled = true;
      await act(button).catch((error) => {
        button.disabled = false;
        toast(error.message);
      });
    });
  }
}

onClick("[data-accept]", async (button) => {
  const { stream, position } = button.closest(".incident").dataset;
  const signals = button.dataset.accept ? [button.dataset.accept] : [];
  const body = { stream, signals, position: position ? Number(position) : null };
  const { changes } = await call("POST", "/api/drift/accept", JSON.stringify(body));
  const open = changes.filter((each) => each.state === "open" && (!signals.length || signals.includes(each.signal)));
  const newer = open.some((each) => each.alert?.position > body.position);
  if (!open.length) toastOnNextPage("Accepted. The stream learns its new normal.");
  else if (newer) toastOnNextPage("A change that came after you looked is still open.");
  else toastOnNextPage("Sent. It takes effect when the monitor role reads it.");
  location.reload();
});

onClick("[data-review]", async (button) => {
  const reply = await call("POST", `/api/drift/alerts/${encodeURIComponent(button.dataset.review)}/review`);
  const parts = [
    [reply.known, "in another queue, or decided already"],
    [reply.coming, "sent, and not yet taken in by the review role"],
    [reply.gone, "without a verdict on the topic, so not sent"],
  ].filter(([count]) => count);
  const said = [[reply.pending, "in the drift queue"], ...parts];
  $("#queued span").textContent = said.map(([n, where]) => `${n} ${n === 1 ? "example is" : "examples are"} ${where}.`).join(" ");
  $("#queued").hidden = false;
});
