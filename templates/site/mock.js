// Runs the mock exam's clock, and sends a draft soon after each change.
const form = document.getElementById("mock");
const address = form.getAttribute("action");
const deadline = Date.now() + 1000 * form.dataset.seconds;
let isChanged = false;

function draft() {
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  body.set("action", "draft");
  return body;
}

async function sendDraft() {
  isChanged = false;
  const isSaved = await fetch(address, { method: "POST", body: draft() }).then((reply) => reply.ok, () => false);
  isChanged ||= !isSaved;
  document.getElementById("offline").hidden = isSaved;
}

const timer = setInterval(() => {
  const left = Math.max(0, Math.round((deadline - Date.now()) / 1000));
  document.getElementById("clock").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  if (left === 0) {
    clearInterval(timer);
    form.submit();
  } else if (isChanged) sendDraft();
}, 1000);

form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
form.addEventListener("input", () => (isChanged = true));
addEventListener("pagehide", () => isChanged && navigator.sendBeacon(address, draft()));
