import { call } from "./common.js";

function element(tag, fields, ...children) {
  const made = Object.assign(document.createElement(tag), fields);
  made.append(...children);
  return made;
}

function theme(share, ...lines) {
  const percent = share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
  return element("div", { className: "theme" }, element("strong", {}, percent), element("div", {}, ...lines));
}

function example({ verdict_id: id, reason }) {
  return element("a", { href: `/lookup?${new URLSearchParams({ id })}`, dir: "auto" }, reason);
}

// The embedder runs only for the rows that someone opens, so the page never waits for it.
for (const row of document.querySelectorAll("[data-themes]")) {
  const box = row.querySelector(".themes");
  const say = (words) => element("p", { className: "hint" }, words);
  let asked = false;
  row.addEventListener("toggle", async () => {
    if (!row.open || asked) return;
    asked = true;
    box.replaceChildren(say("Sorting the reasons into themes…"));
    try {
      const { reasons, themes, other_share: other } = await call("GET", row.dataset.themes);
      box.replaceChildren(
        ...themes.map(({ share, examples }) => theme(share, ...examples.map(example))),
        ...(other ? [theme(other, "Other reasons.")] : []),
        say(`Themes of ${reasons} reasons drawn at random. They are for reading, and decide nothing.`),
      );
      row.querySelector(".examples").hidden = true;
    } catch (error) {
      asked = false;
      box.replaceChildren(say(`The reasons were not sorted: ${error.message}`));
    }
  });
}
