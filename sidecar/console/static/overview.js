import { $ } from "./common.js";

// A page that is left open must not go on showing old figures as if they were new.
setInterval(async () => {
  if (document.hidden) return;
  try {
    const response = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    $("main").replaceWith(fresh.querySelector("main"));
  } catch {
    $("#unreachable").hidden = false;
  }
}, 15_000);
