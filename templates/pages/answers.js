// Keeps a draft of the form, and saves it as the answers file.
const form = document.getElementById("paper");
const { exam, variant } = form.dataset;
const draft = `quizgen/${exam}/${variant}`;
const isTick = (input) => input.type === "radio" || input.type === "checkbox";

function typed() {
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    if (value.trim()) fields[name] = name in fields ? `${fields[name]}, ${value}` : value;
  }
  return fields;
}

function withDraft(action) {
  try {
    action();
  } catch {
    document.getElementById("no-draft").hidden = false;
  }
}

withDraft(() => {
  const fields = JSON.parse(localStorage.getItem(draft) ?? "{}");
  for (const input of form.elements) {
    if (!(input.name in fields) || input.readOnly) continue;
    if (isTick(input)) input.checked = fields[input.name].split(", ").includes(input.value);
    else input.value = fields[input.name];
  }
});

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  document.getElementById("saved").hidden = true;
  withDraft(() => localStorage.setItem(draft, JSON.stringify(typed())));
});

document.getElementById("save").addEventListener("click", () => {
  if (!form.reportValidity()) return;
  const { student, name = "", ...answers } = typed();
  const file = { quizgen_answers: 1, exam, variant, student, name, saved: new Date().toISOString(), answers };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `answers-${variant}.json`;
  link.click();
  document.getElementById("saved").hidden = false;
});
