import { $, call, openNext, toast, withFilters } from "./common.js";

$("#next")?.addEventListener("click", () => openNext().catch((error) => toast(error.message)));

document.addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key];
  if (!step || event.target.matches("input")) return;
  const rows = [...document.querySelectorAll("a.row")];
  rows[Math.max(rows.indexOf(document.activeElement) + step, 0)]?.focus();
});

if ($("#waiting") && !$("#next")) {
  setInterval(async () => {
    if (document.hidden || document.activeElement.matches("input")) return;
    const items = await call("GET", withFilters("/api/groups")).catch(() => []);
    if (items.length) location.reload();
  }, 1500);
}
