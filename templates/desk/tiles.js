// The keys of a screen of tiles. A tile's text is selected, so typing replaces it; it is "editing" from the first character.
import { say } from "./desk.js";

const SHORTEST_GLANCE = 300; // Milliseconds between scrolling to some tiles and confirming them.
let form, entries, unseen, observer;
let scrolled = -Infinity;

document.addEventListener("screen", () => {
  observer?.disconnect();
  form = document.getElementById("tiles");
  if (!form) return;
  entries = [...form.querySelectorAll(".entry")];
  unseen = new Set(entries.map(tileOf));
  observer = new IntersectionObserver((changes) => changes.forEach((each) => each.intersectionRatio > 0.7 && unseen.delete(each.target)), { threshold: 0.75 });
  unseen.forEach((tile) => observer.observe(tile));
  entries.forEach(paint);
  entries[0].select();
});

const tileOf = (entry) => entry.closest(".tile");

function paint(entry) {
  tileOf(entry).classList.toggle("changed", entry.value !== entry.defaultValue);
  tileOf(entry).classList.toggle("open", !entry.value.trim());
}

function go(entry) {
  entry.classList.remove("editing");
  entry.focus({ preventScroll: true });
  entry.select();
  tileOf(entry).scrollIntoView({ block: "nearest" });
}

function move(entry, by) {
  entry.classList.remove("editing");
  go(entries[Math.max(0, Math.min(entries.length - 1, entries.indexOf(entry) + by))]);
}

function enter(entry, text, by = 1) {
  entry.value = text;
  paint(entry);
  move(entry, by);
}

function edit(entry, text) {
  entry.value = text;
  entry.classList.add("editing");
  paint(entry);
}

function act(entry, key) {
  const tile = tileOf(entry);
  const columns = getComputedStyle(tile.parentElement).gridTemplateColumns.split(" ").length;
  if (key === "ArrowUp" || key === "ArrowDown") return () => move(entry, key === "ArrowUp" ? -columns : columns);
  if (entry.classList.contains("editing")) return { Enter: () => move(entry, 1), Escape: () => enter(entry, entry.defaultValue, 0) }[key];
  const target = tile.querySelector(`[data-target="${CSS.escape(key)}"]`);
  if (target) return () => enter(entry, target.value);
  const readings = [...new Set([...JSON.parse(tile.dataset.readings), entry.defaultValue])];
  return {
    ArrowLeft: () => move(entry, -1),
    ArrowRight: () => move(entry, 1),
    " ": () => "text" in tile.dataset ? edit(entry, tile.dataset.text) : enter(entry, readings[(readings.indexOf(entry.value) + 1) % readings.length], 0),
    Delete: () => enter(entry, form.dataset.blank),
    Backspace: () => enter(entry, form.dataset.blank),
    "/": () => ("crossable" in tile.dataset ? enter(entry, form.dataset.wrong) : say(["This cannot be called wrong as it stands: type what was meant."])),
    "?": () => enter(entry, ""),
    Enter: () => form.requestSubmit(),
  }[key];
}

document.addEventListener("keydown", (event) => {
  const entry = event.target;
  if (!form || event.ctrlKey || event.metaKey || event.isComposing || document.getElementById("viewer").open) return;
  if (entry === document.body && event.key !== "Escape" && event.key !== "Tab") {
    event.preventDefault();
    return go(entries[0]);
  }
  if (!entry.matches(".entry")) return;
  const action = event.key === "Enter" && event.shiftKey ? () => tileOf(entry).querySelector("[data-view]")?.click() : act(entry, event.key);
  if (action) event.preventDefault();
  action?.();
});

// Nothing is confirmed that has not been on the screen: until then, confirming leads to it.
document.addEventListener("submit", (event) => {
  const hidden = event.target === form && entries.find((entry) => unseen.has(tileOf(entry)) && entry.value && entry.value === entry.defaultValue);
  const isHasty = event.target === form && performance.now() - scrolled < SHORTEST_GLANCE;
  if (!hidden && !isHasty) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (isHasty) return;
  go(hidden);
  tileOf(hidden).scrollIntoView({ block: "start" });
  scrolled = performance.now();
}, true);

// The nearest change before the cursor is taken back first.
document.addEventListener("revert", () => {
  const changed = form ? entries.filter((entry) => entry.value !== entry.defaultValue) : [];
  const last = changed.findLast((entry) => entries.indexOf(entry) <= entries.indexOf(document.activeElement)) ?? changed.at(-1);
  if (last) enter(last, last.defaultValue, 0);
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches(".entry")) return;
  target.classList.add("editing");
  paint(target);
});
document.addEventListener("focusout", ({ target }) => target.matches(".entry") && target.classList.remove("editing"));
document.addEventListener("click", ({ target }) => {
  const entry = target.closest(".tile")?.querySelector(".entry");
  if (!entry) return;
  if (target === entry) entry.classList.add("editing");
  else if (target.closest("[data-target]")) enter(entry, target.closest("[data-target]").value, 0);
  else go(entry);
});
