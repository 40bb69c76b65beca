// What every page shares: single-key shortcuts, dropped files, and calls to the desk.
import "./drafts.js";

/** Fetch from the desk; with `fields`, post them. Throws the desk's own message. */
export async function ask(address, fields) {
  const csrf = document.querySelector("meta[name=csrf]").content;
  const once = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const post = fields && { method: "POST", body: new URLSearchParams({ ...fields, csrf, once }) };
  const response = await fetch(address, post).catch(() => {
    throw new Error("Not saved: there is no answer. The desk may have been closed.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Wrap `load` so that only the result of its latest call is shown. */
export function latest(load, show, fail) {
  let calls = 0;
  return async (...values) => {
    const call = ++calls;
    try {
      const result = await load(...values);
      if (call === calls) show(result);
    } catch (error) {
      if (call === calls) fail(error.message);
    }
  };
}

/** The letter pressed, if it is meant as a shortcut. Boxes for scores take no letters. */
export function shortcut(event) {
  const typing = "textarea, select, input:not([type=checkbox], [data-shortcuts])";
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(typing)) return null;
  return /^[a-z=]$/.test(event.key) ? event.key : null;
}

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (!key || event.defaultPrevented) return;
  event.preventDefault();
  const target = (document.querySelector("dialog[open]") ?? document).querySelector(`[data-key="${key}"]`);
  // A key that is held down must not mark answers that nobody has seen.
  if (!target || event.repeat) return;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    target.focus();
    target.setSelectionRange(target.type === "search" ? 0 : target.value.length, target.value.length);
  } else if (target.form?.method === "post" && target.closest("#done")) target.focus();
  else target.click();
});

// A page that Back brings out of the browser's memory may no longer be true.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A question or a refusal has no address of its own, so Back and reload lead to the form's page.
if ("posted" in document.documentElement.dataset && document.referrer) {
  history.replaceState(null, "", document.referrer);
}

let sent = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent) event.preventDefault();
  sent = true;
  if (event.submitter?.dataset.busy) event.submitter.textContent = event.submitter.dataset.busy;
});

const drop = document.querySelector("form.drop");
if (drop) {
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", name === "dragover");
      if (name === "drop" && event.dataTransfer.files.length) {
        drop.elements.files.files = event.dataTransfer.files;
        drop.requestSubmit(drop.querySelector("button"));
      }
    });
  }
}

// The cookie now holds the token, so it need not stay in the address bar.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
