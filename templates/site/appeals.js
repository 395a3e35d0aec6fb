// Keeps each appeal that is being written until the page shows it as received: through a reload, another appeal's
// sending, or a site that cannot be reached. It is kept only for this tab, as the computer may be a shared one.
"use strict";

const gist = (text) => text.replace(/\s+/g, "");

for (const form of document.querySelectorAll("form[data-draft]")) {
  const box = form.elements.text;
  const key = form.dataset.draft;
  const received = [...form.closest(".appeals").querySelectorAll(".sent")].map((sent) => gist(sent.textContent));
  try {
    const draft = sessionStorage.getItem(key) ?? "";
    if (received.includes(gist(draft))) {
      sessionStorage.removeItem(key);
    } else if (draft && !box.value) {
      box.value = draft;
      form.closest("details").open = true;
    }
    box.addEventListener("input", () => sessionStorage.setItem(key, box.value));
  } catch {
    // Where storage is turned off, the form still works.
  }
}
