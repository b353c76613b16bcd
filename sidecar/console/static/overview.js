import { call, toast } from "./common.js";

for (const button of document.querySelectorAll("[data-post]")) {
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      const reply = await call("POST", button.dataset.post);
      toast(reply ? `${reply.sent} examples are in the drift queue.` : "The stream learns this signal's normal again.");
    } catch (error) {
      button.disabled = false;
      toast(error.message);
    }
  });
}
