<% include "pages/drafts.js" %>

// The HTML paper: its draft stays in this browser, and is saved as the answers file.
//
// Several people may open one unnamed paper on a computer, so its draft is kept under the ID that is typed in. Only a
// reload or Back brings that ID back by itself. Until there is one, the draft is under a name that only this tab knows.
// Typing an ID moves only such a draft, and only to an ID that has none. Anything else waits for the answer to a question.
const form = document.getElementById("paper");
const { exam, variant } = form.dataset;
const { student, name } = Object.fromEntries([...form.querySelectorAll(".identity input")].map((input) => [input.name, input]));
const isNamed = student.readOnly;
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
const visitor = (isReturn && history.state) || { student: "", name: "", tab: newName() };
const keyOf = (id) => encodeURIComponent(id.normalize("NFKC").trim().toLowerCase());
const draftName = (id) => `${exam}/${variant}/${isNamed ? "named" : keyOf(id) || `?${visitor.tab}`}`;
const shelfOf = (id) => new Shelf(draftName(id));
const hasText = (boxes) => boxes.some((box) => box.text.trim());
let question = ""; // The ID of the element that asks it.

const draft = new Draft(form, draftName(visitor.student), {
  now: Date.now,
  edited(field, isShelved) {
    if (isShelved) draft.keeper.shelved();
    document.getElementById("saved").hidden = true;
    show();
  },
  shelved() {
    draft.merge(draft.shelf.boxes());
    for (const [field, box] of Object.entries(draft.shelf.boxes())) {
      if (draft.shown.get(field)?.stamp > box.stamp) draft.shelf.put(field, draft.shown.get(field));
    }
    draft.confirmed.clear();
    draft.confirm(draft.shelf.boxes());
    show();
  },
});

function show() {
  draft.lock(Boolean(question && keyOf(visitor.student))); // An edit would go into the earlier ID's draft.
  draft.label("unsaved");
  document.getElementById("no-draft").hidden = !draft.unsaved().length;
  document.getElementById("no-id").hidden = isNamed || Boolean(question || keyOf(visitor.student)) || !draft.shown.size;
  document.getElementById("id-open").hidden = !question;
  for (const asking of form.querySelectorAll("#id-taken, #id-changed")) asking.hidden = asking.id !== question;
}

function considerId() {
  const [typed, present] = [keyOf(student.value), keyOf(visitor.student)];
  question = "";
  if (typed && typed !== present) {
    adoptWholeDraft(student.value);
    if (hasText(Object.values(shelfOf(student.value).boxes()))) question = "id-taken";
    else if (present && hasText([...draft.shown.values()])) question = "id-changed";
    else takeDraft();
  }
  show();
}

function becomeOwner() {
  visitor.student = student.value;
  draft.shelf = shelfOf(visitor.student);
  history.replaceState(visitor, "");
  question = "";
}

/** Keep the page's answers under the typed ID. An earlier ID keeps its copy, as it may be someone else's. */
function takeDraft() {
  becomeOwner();
  if ([...draft.shown].every(([field, box]) => draft.shelf.put(field, box))) shelfOf("").remove();
  draft.keeper.shelved();
}

/** Take the draft off the page, without what this tab has offered in it. Returns what the tab typed under no ID. */
function closeDraft() {
  const unowned = keyOf(visitor.student) ? shelfOf("").boxes() : Object.fromEntries(draft.shown);
  draft.shelf.remove((field, box) => field.endsWith(`~${visitor.tab}`) && box.text === unowned[fieldOf(field)]?.text);
  draft.empty();
  return unowned;
}

/** Show the typed ID's draft as it is. What this tab typed under no ID is offered beside it. */
function openDraft() {
  const unowned = closeDraft();
  becomeOwner();
  draft.merge(draft.shelf.boxes());
  for (const [field, box] of Object.entries(unowned)) draft.setAside(fieldOf(field), visitor.tab, box);
  draft.keeper.shelved();
}

/** The page's answers stay with the earlier ID, and what this tab typed under none comes back. */
function leaveDraft() {
  draft.merge(closeDraft());
  takeDraft();
}

/** A paper that an earlier release printed kept its draft as one value. */
function adoptWholeDraft(owner) {
  try {
    const [key, shelf] = [`quizgen/${exam}/${variant}`, shelfOf(owner)];
    const { student: id = "", name: _, ...texts } = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (!isNamed && id !== owner) return;
    if (Object.entries(texts).every(([field, text]) => shelf.get(field) || shelf.put(field, { text, stamp: 0 }))) {
      localStorage.removeItem(key);
    }
  } catch {
    // There is no localStorage, which the first edit will show.
  }
}

if (!isNamed) {
  student.value ||= visitor.student;
  name.value ||= visitor.name;
  history.replaceState(visitor, "");
  for (const input of [student, name]) {
    input.addEventListener("input", () => (document.getElementById("saved").hidden = true));
  }
  name.addEventListener("input", () => history.replaceState(Object.assign(visitor, { name: name.value }), ""));
  student.addEventListener("change", considerId);
  for (const [id, answer] of Object.entries({ "open-draft": openDraft, "take-draft": takeDraft, "leave-draft": leaveDraft })) {
    document.getElementById(id).addEventListener("click", () => {
      const asked = question;
      considerId(); // Another tab may have used the ID meanwhile.
      if (question === asked) answer();
    });
  }
}
if (isNamed) adoptWholeDraft(student.value);
draft.open(draft.shelf.boxes());
show();

addEventListener("beforeunload", (event) => {
  if (draft.unsaved().length && document.getElementById("saved").hidden) event.preventDefault();
});

document.getElementById("forget").addEventListener("click", ({ target }) => {
  if (!confirm(target.dataset.confirm)) return;
  draft.shelf.remove();
  draft.empty();
  if (!isNamed) {
    student.value = name.value = visitor.name = "";
    shelfOf("").remove();
    visitor.tab = newName();
    becomeOwner();
  }
  show();
});

document.getElementById("save").addEventListener("click", () => {
  if (!form.reportValidity()) return;
  draft.keeper.shelved();
  const identity = { student: student.value, name: name.value };
  const file = { quizgen_answers: 1, exam, variant, ...identity, saved: new Date().toISOString(), answers: draft.texts() };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `answers-${variant}.json`;
  link.click();
  document.getElementById("saved").hidden = false;
});
