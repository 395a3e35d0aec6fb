<% include "pages/drafts.js" %>

// The HTML paper: its draft stays in this browser, and is saved as the answers file.
//
// Several people may open one unnamed paper on a computer, so its draft is kept under the ID that is typed in. Only a
// reload or Back brings that ID back by itself. Until there is one, the draft is under a name that only this tab knows.
const form = document.getElementById("paper");
const { exam, variant } = form.dataset;
const { student, name } = Object.fromEntries([...form.querySelectorAll(".identity input")].map((input) => [input.name, input]));
const isNamed = student.readOnly;
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
const visitor = (isReturn && history.state) || { student: "", name: "", tab: `?${Math.random()}` };
const owner = () => encodeURIComponent(visitor.student.normalize("NFKC").trim().toLowerCase()) || visitor.tab;
const draftName = () => `${exam}/${variant}/${isNamed ? "named" : owner()}`;

const draft = new Draft(form, draftName(), {
  now: Date.now,
  edited(field, isShelved) {
    if (isShelved) draft.confirm({ [field]: draft.shown.get(field) });
    document.getElementById("saved").hidden = true;
    show();
  },
  shelved() {
    draft.confirmed.clear();
    draft.confirm(draft.shelf.boxes());
    show();
  },
});

function show() {
  draft.label("unsaved");
  document.getElementById("no-draft").hidden = !draft.unsaved().length;
  document.getElementById("no-id").hidden = isNamed || Boolean(visitor.student.trim()) || !draft.shown.size;
}

/** The answers on the page follow a first or a mended ID. Changing to an ID that has a draft of its own shows that one. */
function changeOwner() {
  const [earlier, wasUnknown] = [draft.shelf, owner() === visitor.tab];
  visitor.student = student.value;
  draft.shelf = new Shelf(draftName());
  if (draft.shelf.prefix !== earlier.prefix) {
    const own = draft.shelf.boxes();
    if (!wasUnknown && owner() !== visitor.tab && Object.keys(own).length) draft.empty();
    draft.merge(own);
    const isMoved = [...draft.shown].every(([field, box]) => draft.shelf.put(field, box));
    if (wasUnknown && isMoved) earlier.remove();
  }
  history.replaceState(visitor, "");
  draft.keeper.shelved();
}

/** A paper that an earlier release printed kept its draft as one value. */
function adoptWholeDraft() {
  try {
    const [key, own] = [`quizgen/${exam}/${variant}`, draft.shelf.boxes()];
    const { student: id = "", name: _, ...texts } = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (!isNamed && id !== visitor.student) return;
    if (Object.entries(texts).every(([field, text]) => field in own || draft.shelf.put(field, { text, stamp: 0 }))) {
      localStorage.removeItem(key);
    }
  } catch {
    // There is no localStorage, which the first edit will show.
  }
  draft.keeper.shelved();
}

if (!isNamed) {
  student.value ||= visitor.student;
  name.value ||= visitor.name;
  history.replaceState(visitor, "");
  for (const input of [student, name]) {
    input.addEventListener("input", () => (document.getElementById("saved").hidden = true));
  }
  name.addEventListener("input", () => history.replaceState(Object.assign(visitor, { name: name.value }), ""));
  student.addEventListener("change", () => (changeOwner(), visitor.student && adoptWholeDraft()));
}
draft.open(draft.shelf.boxes());
if (isNamed) adoptWholeDraft();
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
    visitor.tab = `?${Math.random()}`;
    changeOwner();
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
