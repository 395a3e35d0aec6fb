// Marking a written answer: the running score, and comments that are used again.
let form;

const lines = () => [...form.querySelectorAll("[name=line]")];

function total() {
  const share = lines().reduce((sum, line) => sum + (line.checked ? Number(line.dataset.share) : 0), 0);
  const byLines = Math.round(100 * form.dataset.points * Math.min(1, Math.max(0, share))) / 100;
  const isMarked = form.nothing.checked || lines().some((line) => line.checked);
  document.getElementById("sum").value = form.score.value.trim() || (isMarked ? byLines : "–");
}

document.addEventListener("screen", () => {
  form = document.getElementById("marking");
  if (form) total();
});
document.addEventListener("revert", () => form && total());

document.addEventListener("input", ({ target }) => {
  if (!form?.contains(target)) return;
  if (target.name === "nothing") lines().forEach((line) => (line.checked = false));
  if (target.name === "line") form.nothing.checked = false;
  if (target.type === "checkbox") form.score.value = "";
  total();
});

document.addEventListener("click", ({ target }) => {
  const button = form && target.closest("#full, [data-comment]");
  if (!button) return;
  if (button.id === "full") {
    for (const line of lines()) line.checked = "printed" in line.dataset && line.dataset.share > 0;
    [form.nothing.checked, form.score.value] = [false, ""];
  } else {
    const said = form.comment.value.split("\n").filter((line) => line.trim());
    form.comment.value = (said.includes(button.value) ? said.filter((line) => line !== button.value) : [...said, button.value]).join("\n");
  }
  button.blur();
  total();
});
