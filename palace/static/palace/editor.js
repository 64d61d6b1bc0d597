// Keeps an editor's preview current, by sending the form as its Preview button would.

const form = document.querySelector("form.editor");
const previewButton = form.querySelector("[name=preview]");
const PAUSE_MS = 300;
let timer, request, unsaved = false;

async function refresh() {
  request?.abort();
  request = new AbortController();
  const body = new URLSearchParams(new FormData(form, previewButton));
  try {
    const response = await fetch(location.href, { method: "POST", body, signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const preview = page.getElementById("preview");
    if (!preview) return;
    // A refusal takes the preview's place, so that an old preview cannot pass for the new text.
    const refusals = [...page.querySelectorAll("form.editor [role=alert]")];
    document.getElementById("preview").replaceChildren(...(refusals.length ? refusals : preview.childNodes));
  } catch {
    // Overtaken by newer typing, or offline: the next key tries again.
  }
}

previewButton.hidden = true;
form.addEventListener("input", () => {
  unsaved = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit(document.getElementById("save"));
});
form.addEventListener("submit", () => { unsaved = false; });
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
