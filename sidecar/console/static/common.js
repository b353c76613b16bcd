// Text from the server is only ever set as textContent.

export const $ = (selector) => document.querySelector(selector);

const query = new URLSearchParams(location.search);
export const filters = Object.fromEntries(
  ["queue", "tenant"].filter((name) => query.get(name)).map((name) => [name, query.get(name)]),
);

export function withFilters(path) {
  const search = new URLSearchParams(filters).toString();
  return search ? `${path}?${search}` : path;
}

export async function call(method, path, body, options = {}) {
  const headers = { "Content-Type": "application/json" };
  let response;
  try {
    response = await fetch(path, { method, body, headers, ...options });
  } catch {
    const lost = method === "GET" ? "" : " What you sent may or may not have arrived; it is safe to send it again.";
    throw Object.assign(new Error(`The console cannot be reached.${lost}`), { unanswered: true });
  }
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const error = new Error(reply?.detail ?? `The console answered ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

let toastTimer;

export function toast(message, href, linkText = "Open") {
  const box = $("#toast");
  box.textContent = message;
  if (href) box.append(Object.assign(document.createElement("a"), { href, textContent: linkText }));
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 6000);
}

export function toastOnNextPage(...parts) {
  sessionStorage.setItem("toast", JSON.stringify(parts));
}

export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

// The page itself leads to the sign-in, and back.
export function explain(box, error) {
  box.textContent = error.status === 401 ? "Your session has ended. What you typed is kept. " : error.message;
  const way = { 401: "Sign in again", 409: "Reload" }[error.status];
  if (way) box.append(" ", Object.assign(document.createElement("a"), { href: location.pathname + location.search, textContent: way }));
  box.hidden = false;
}

// What is typed into `field` outlasts a reload or a sign-in, until the function that is returned is called.
export function keepTyped(field, name) {
  const key = `typed ${name}`;
  field.value = sessionStorage.getItem(key) ?? field.value;
  field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  return () => sessionStorage.removeItem(key);
}

// Opens the next item. What was passed over comes round again once the queue has been gone through.
export async function openNext(passedOver) {
  const skip = passedOver ? JSON.parse(sessionStorage.getItem("skip") ?? "[]").slice(-199).concat(passedOver) : [];
  sessionStorage.setItem("skip", JSON.stringify(skip));
  const item = await call("POST", "/api/next", JSON.stringify({ ...filters, skip }));
  sessionStorage.setItem("just turned", item?.id ?? "");
  if (item || passedOver) location.assign(withFilters(item ? `/items/${encodeURIComponent(item.id)}` : "/"));
  else toast("Other reviewers hold all that is left.");
}

document.addEventListener("keydown", (event) => {
  // A held key must not decide item after item, and Ctrl+R must stay a reload.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

const carried = sessionStorage.getItem("toast");
sessionStorage.removeItem("toast");
if (carried) toast(...JSON.parse(carried));
