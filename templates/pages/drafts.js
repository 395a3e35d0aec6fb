// A draft of a form's boxes, for the HTML paper (answers.js) and for sittings on a server (site/sitting.js).
//
// Each box has its text and a stamp, the time of its last edit. Wherever two versions of a box meet, in two tabs or on
// the server, the later stamp wins, so a tab can never erase a box that was not edited in it. Every edit goes to
// localStorage at once, under a key of its own. A box counts as saved only once its keeper has confirmed that version:
// the server, or for the HTML paper localStorage itself.

/** The boxes of one draft in localStorage, which a browser may lack or have no room in. */
class Shelf {
  constructor(name) {
    this.prefix = `quizgen/draft/${name}/`;
  }

  boxes() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return Object.fromEntries(keys.map((key) => [key.slice(this.prefix.length), JSON.parse(localStorage[key])]));
    } catch {
      return {};
    }
  }

  /** Whether it could be stored. */
  put(field, box) {
    try {
      localStorage.setItem(this.prefix + field, JSON.stringify(box));
      return true;
    } catch {
      return false;
    }
  }

  remove(isDone = () => true) {
    for (const [field, box] of Object.entries(this.boxes())) {
      if (isDone(field, box)) localStorage.removeItem(this.prefix + field);
    }
  }
}

/** `keeper` has now(), the time in milliseconds; edited(field, isShelved); and shelved(), for when the shelf may have changed. */
class Draft {
  shown = new Map();
  confirmed = new Map();
  #inputs = new Map();
  #notes = new Map();

  constructor(form, name, keeper) {
    Object.assign(this, { form, keeper, shelf: new Shelf(name) });
    for (const input of form.querySelectorAll(".part [name]")) {
      this.#inputs.set(input.name, [...(this.#inputs.get(input.name) ?? []), input]);
    }
    for (const [field, [input]] of this.#inputs) this.#notes.set(field, this.#noteUnder(input));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => this.#inputs.has(target.name) && this.#edit(target.name));
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(this.shelf.prefix)) && keeper.shelved());
    addEventListener("pageshow", ({ persisted }) => persisted && keeper.shelved());
    keepClearOf(form.querySelector(".hand-in"));
  }

  /** Show these boxes, and the shelf's. What was typed while the page was still loading is an edit like any other. */
  open(boxes = {}) {
    const isTouched = (input) => (isTick(input) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue);
    const early = [...this.#inputs].filter(([, inputs]) => inputs.some(isTouched)).map(([field]) => [field, this.#text(field)]);
    this.confirm(boxes);
    this.merge(this.shelf.boxes());
    for (const [field, text] of early) {
      this.#fill(field, text);
      this.#edit(field);
    }
  }

  /** Show each of these versions that is later than the one on the page. */
  merge(boxes) {
    for (const [field, box] of Object.entries(boxes)) {
      if (box.stamp > (this.shown.get(field)?.stamp ?? -1)) this.#show(field, box);
    }
  }

  /** The keeper has these versions. Of two with one stamp, its own stands. */
  confirm(boxes) {
    for (const [field, box] of Object.entries(boxes)) {
      this.confirmed.set(field, box);
      if (box.stamp >= (this.shown.get(field)?.stamp ?? -1)) this.#show(field, box);
    }
  }

  isSaved(field, box = this.shown.get(field)) {
    return box.stamp <= (this.confirmed.get(field)?.stamp ?? -1);
  }

  unsaved() {
    return [...this.shown].filter(([field]) => !this.isSaved(field));
  }

  /** The text of each box that is not empty. */
  texts() {
    return Object.fromEntries([...this.#inputs.keys()].map((field) => [field, this.#text(field)]).filter(([, text]) => text.trim()));
  }

  empty() {
    for (const field of this.shown.keys()) this.#fill(field, "");
    this.shown.clear();
    this.confirmed.clear();
  }

  lock(isLocked) {
    for (const input of [...this.#inputs.values()].flat()) input[isTick(input) ? "disabled" : "readOnly"] = isLocked;
  }

  /** Say under each box whether it is saved. One that is not is `otherwise`: saving, unsaved or closed. `readings` are HTML for saved ones. */
  label(otherwise, readings = {}) {
    for (const [field, note] of this.#notes) {
      const box = this.shown.get(field);
      const state = !box ? "" : !this.isSaved(field) ? otherwise : box.text.trim() ? "saved" : "";
      const reading = (state === "saved" && readings[field]) || "";
      if (note.dataset.state === state && note.reading === reading) continue;
      Object.assign(note, { reading, textContent: state && this.form.dataset[state] }).dataset.state = state;
      if (reading) note.innerHTML = reading;
    }
  }

  #edit(field) {
    const box = { text: this.#text(field), stamp: Math.max(Math.round(this.keeper.now()), (this.shown.get(field)?.stamp ?? 0) + 1) };
    this.shown.set(field, box);
    this.keeper.edited(field, this.shelf.put(field, box));
  }

  #show(field, box) {
    if (!this.#inputs.has(field)) return;
    this.shown.set(field, box);
    this.#fill(field, box.text);
  }

  /** Ticked choices are joined by commas. */
  #text(field) {
    return this.#inputs.get(field).filter((input) => !isTick(input) || input.checked).map((input) => input.value).join(", ");
  }

  #fill(field, text) {
    for (const input of this.#inputs.get(field)) {
      if (isTick(input)) input.checked = text.split(", ").includes(input.value);
      else if (input.value !== text) input.value = text;
    }
  }

  #noteUnder(input) {
    const note = Object.assign(document.createElement("small"), { className: "box-note screen", id: `${input.name}-note` });
    (input.closest(".choices") ?? input).after(note);
    input.setAttribute("aria-describedby", `${input.getAttribute("aria-describedby") ?? ""} ${note.id}`.trim());
    return note;
  }
}

function isTick(input) {
  return input.type === "radio" || input.type === "checkbox";
}

/** Keep the box in focus, and the note under it, above the bar at the foot of the window. */
function keepClearOf(bar) {
  new ResizeObserver(() => {
    document.documentElement.style.scrollPaddingBottom = `${bar.offsetHeight + 40}px`;
    const box = document.activeElement.closest(".part input");
    if (box && box.getBoundingClientRect().top > 0 && box.getBoundingClientRect().top < innerHeight) {
      box.scrollIntoView({ block: "nearest" }); // A warning has made the bar taller.
    }
  }).observe(bar);
  addEventListener("keyup", ({ key, target }) => {
    if (key === "Tab" && target.closest(".part")) target.scrollIntoView({ block: "nearest" });
  });
}
