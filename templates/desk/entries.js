// What a marker has entered and not saved, kept in the tab until they come back to it. `data-draft` says what a field is about,
// and how that stood, so an entry does not come back over something that has been decided since.
const PREFIX = `quizgen desk ${location.pathname.split("/")[1].slice(0, 8)} `;

const fields = (within = document) => [...within.querySelectorAll("[data-draft] :is(input:not([type=hidden]), textarea)")];
const isTick = (field) => field.type === "checkbox";
const isChanged = (field) => (isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
const keyOf = (field) => PREFIX + [field.closest("[data-draft]").dataset.draft, field.name, isTick(field) ? field.value : field.defaultValue].join(" ");
const saved = new WeakSet();

export const hasEntries = () => fields().some(isChanged);

export function keepEntries() {
  for (const field of fields()) {
    if (isChanged(field) && !saved.has(field)) sessionStorage.setItem(keyOf(field), JSON.stringify(isTick(field) ? field.checked : field.value));
    else sessionStorage.removeItem(keyOf(field));
  }
}

export function restoreEntries() {
  for (const field of fields()) {
    const kept = sessionStorage.getItem(keyOf(field));
    if (kept !== null) field[isTick(field) ? "checked" : "value"] = JSON.parse(kept);
  }
}

export function forgetEntries(form) {
  for (const field of fields(form)) saved.add(field);
}
