// What every screen of the desk does: send its forms, show the next screen, answer keys, and keep hold of its tasks.
import { forgetEntries, hasEntries, keepEntries, restoreEntries } from "./entries.js";

const SHORTEST_LOOK = 1000; // Milliseconds. An untouched form that is sent sooner was meant for the screen before.
const RENEW_SECONDS = 30;
const IDLE_SECONDS = 15 * 60;
const viewer = document.getElementById("viewer");
const screen = () => document.getElementById("screen");
let isBusy = false;
let lastUse = Date.now();
let refresh, arrival;

export function say(notices, kind = "") {
  const lines = notices.map((text) => Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text }));
  document.getElementById("notices").replaceChildren(...lines);
}

function arrive() {
  const { address, refresh: seconds } = screen().dataset;
  if (address) history.replaceState(null, "", address);
  for (const input of screen().querySelectorAll("[data-link]")) input.value = new URL(input.dataset.link, location).href;
  if ("query" in screen().dataset) {
    for (const link of screen().querySelectorAll('a[href^="script?question"]')) link.href = withQuery(link.href);
  }
  restoreEntries();
  arrival = performance.now();
  screen().querySelector("[autofocus]")?.focus();
  clearTimeout(refresh);
  if (seconds) refresh = setTimeout(renew, 1000 * seconds);
  document.dispatchEvent(new Event("screen"));
}

function withQuery(address) {
  const url = new URL(address, location);
  url.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...Object.fromEntries(url.searchParams) });
  return url.href;
}

async function fetchScreen(address) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("screen")) throw new Error(response.statusText);
  return { page, url: response.url };
}

function put({ page, url }) {
  keepEntries();
  screen().replaceWith(page.getElementById("screen"));
  document.title = page.title;
  history.replaceState(null, "", url);
  arrive();
}

// A screen that only reports is drawn again in place, keeping the focus and what has been said.
async function renew() {
  const shown = screen();
  const fresh = document.hidden ? null : await fetchScreen(location.href).catch(() => null);
  if (shown !== screen()) return;
  if (!fresh || isBusy || shown.querySelector("details[open]") || !getSelection().isCollapsed) return void (refresh = setTimeout(renew, 2000));
  const [focused, notices] = [document.activeElement.id, document.getElementById("notices")];
  put(fresh);
  document.getElementById("notices").replaceWith(notices);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

async function send(form, submitter) {
  const action = form.getAttribute("action");
  const data = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  const answer = await fetch("query" in screen().dataset ? withQuery(action) : action, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "Not saved: the desk does not answer. Your entries are still here; try again when it is running." }));
  if (answer.error) {
    say([answer.error], "error");
    return form.querySelectorAll(".entry")[answer.tile]?.focus();
  }
  forgetEntries(form);
  const following = await fetchScreen(answer.next).catch(() => null);
  if (!following) return say(["That was saved, but the next screen did not come. Reload the page."], "error");
  put(following);
  if (!form.closest("[data-query]") || new URL(following.url).search !== new URL(answer.next, location).search) scrollTo(0, 0);
  say(answer.notices);
}

document.addEventListener("submit", async (event) => {
  if (event.target.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (isBusy) return;
  const isHasty = "look" in event.target.dataset && performance.now() - arrival < SHORTEST_LOOK;
  if (isHasty && !hasEntries() && event.submitter?.name !== "later") return say(["That came too soon after the last screen, so it was not taken. Look, and then confirm."]);
  document.body.toggleAttribute("aria-busy", (isBusy = true));
  const slow = setTimeout(() => say(["Saving… If another quizgen command is at work on this exam, this waits for it."]), 1500);
  await send(event.target, event.submitter).finally(() => {
    clearTimeout(slow);
    document.body.toggleAttribute("aria-busy", (isBusy = false));
  });
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-view]");
  if (!link) return;
  event.preventDefault();
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok) return say(["The page cannot be shown: the desk does not answer."], "error");
  viewer.innerHTML = await response.text();
  viewer.showModal();
  await viewer.querySelector("img").decode();
  viewer.querySelector(".frame")?.scrollIntoView({ block: "center" });
});

// While a form is on its way, keys would land on a screen that is about to go.
addEventListener("keydown", (event) => {
  lastUse = Date.now();
  if ((isBusy && !event.ctrlKey && !event.metaKey) || (event.repeat && event.key === "Enter")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.defaultPrevented || event.isComposing || event.altKey || viewer.open) return;
  const isTyping = target.matches("textarea, input:not([type=checkbox])") && !target.matches(".entry:not(.editing)");
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey) key = key === "z" && !event.shiftKey && !event.repeat && (!isTyping || target.value === target.defaultValue) ? "undo" : "";
  if (isTyping && key !== "undo") {
    if (key === "Escape") target.blur();
    if (key === "Enter" && target.matches("textarea") && !event.shiftKey) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    return;
  }
  if (key === "undo" && hasEntries()) { // What is on the screen is taken back before anything that was saved.
    event.preventDefault();
    screen().querySelectorAll("form[data-draft]").forEach((form) => form.reset());
    return void document.dispatchEvent(new Event("revert"));
  }
  const control = key && screen().querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control || (key === "Enter" && target.matches("a, button, summary"))) return;
  event.preventDefault();
  const field = control.matches("summary") && control.parentElement.querySelector("input:not([type=hidden])");
  if (field) control.parentElement.open = true;
  if (field || control.matches("textarea, input:not([type=checkbox]), [data-focus]")) (field || control).focus();
  else control.click();
});

addEventListener("pointerdown", () => (lastUse = Date.now()));
document.addEventListener("DOMContentLoaded", arrive);
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("pagehide", keepEntries);
setInterval(() => {
  const held = screen().querySelector("[data-held]")?.dataset.held;
  if (held && Date.now() - lastUse < 1000 * IDLE_SECONDS) fetch("hold", { method: "POST", body: new URLSearchParams({ held }) }).catch(() => null);
}, 1000 * RENEW_SECONDS);
