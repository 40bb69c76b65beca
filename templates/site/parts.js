// What a sitting and practice share: a part's box, its symbols, and buttons that need no new page.
import {} from "./scrolling.js";

export const form = document.getElementById("paper");
export const NO_CONNECTION = "There is no connection.";
const PATIENCE = 15_000;

document.documentElement.classList.add("scripted");

export const partOf = (element) => element.closest(".part");
export const boxesOf = (part) => [...part.querySelectorAll("[name^=answer-]")];

/** With `asServed`, what the boxes held when the page came. */
export function textOf(part, asServed = false) {
  const boxes = boxesOf(part).map((box) => ({
    blank: box.dataset.blank,
    value: asServed && !isOption(box) ? box.defaultValue : box.value,
    counts: !isOption(box) || (asServed ? box.defaultChecked : box.checked),
  }));
  const given = boxes.filter(({ value, counts }) => value && counts);
  const table = boxes.some(({ blank }) => blank);
  return given.map(({ blank, value }) => (table ? `${blank} = ${value}` : value)).join(table ? "\n" : ", ");
}

export function setText(part, text) {
  for (const box of boxesOf(part)) {
    const start = `${box.dataset.blank} = `;
    const line = text.split("\n").find((each) => each.startsWith(start));
    if (isOption(box)) box.checked = text.split(", ").includes(box.value);
    else box.value = box.dataset.blank ? (line?.slice(start.length) ?? "") : text;
  }
}

/** Say what is wrong under a part. With nothing to say, clear it. */
export function showTrouble(part, ...content) {
  const place = part.querySelector(".trouble");
  place.replaceChildren(...content);
  place.hidden = !content.length;
}

export function showReading(part, html) {
  const place = part.querySelector(".reading");
  if (place && place.dataset.shown !== html) place.innerHTML = place.dataset.shown = html;
}

/** Resolves to the status and the text. The status is 0 if no answer came. */
export async function ask(address, options = {}, patience = PATIENCE) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const response = await fetch(address, { ...options, headers: { "X-Script": "1" }, signal: stop.signal });
    // A proxy answers for a server that is down.
    if (response.status === 502 || response.status === 504) throw new Error();
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: NO_CONNECTION };
  } finally {
    clearTimeout(timer);
  }
}

export function post(address, fields) {
  const body = new URLSearchParams({ ...fields, csrf: form.elements.csrf.value });
  return ask(address, { method: "POST", body, keepalive: document.hidden });
}

/** Send the form as this button would, and show what the new page says under the part. */
export async function press(part, button, body = new FormData(form)) {
  if (part.ariaBusy === "true") return;
  part.ariaBusy = "true";
  body.set(button.name, button.value);
  const { status, text } = await ask(form.action, { method: "POST", body }, 20 * PATIENCE);
  part.ariaBusy = "false";
  if (!text.startsWith("<!doctype")) {
    for (const input of part.querySelectorAll("[type=file]")) input.value = "";
    return showTrouble(part, `${text} ${status ? "" : "Try again."}`);
  }
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.getElementById(part.id);
  if (!fresh) return location.reload();
  document.getElementById("progress")?.replaceWith(page.getElementById("progress"));
  showTrouble(part);
  const [place, hadFocus] = [boxesOf(fresh).length ? ".told" : null, part.contains(document.activeElement)];
  const [old, now] = [part, fresh].map((each) => (place ? each.querySelector(place) : each));
  old.replaceChildren(...now.childNodes);
  if (hadFocus && !part.contains(document.activeElement)) {
    old.tabIndex = -1;
    old.focus({ preventScroll: true });
  }
}

function isOption(box) {
  return box.type === "radio" || box.type === "checkbox";
}

let lastBox = null;

function typeSymbol(button) {
  const boxes = boxesOf(partOf(button));
  const box = boxes.includes(lastBox) ? lastBox : boxes[0];
  const { before, after } = button.dataset;
  const start = box.selectionStart;
  const inside = after ? box.value.slice(start, box.selectionEnd) : "";
  // Two names in a row would be read as one.
  const gap = /[a-z]$/i.test(box.value.slice(0, start)) && /^[a-z]/i.test(before) ? " " : "";
  box.setRangeText(gap + before + inside + after, start, box.selectionEnd, "end");
  if (!inside) box.selectionStart = box.selectionEnd = start + gap.length + before.length;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// They stay once shown: hiding them would move the button that a finger is on its way to.
form.addEventListener("focusin", ({ target }) => {
  if (!target.matches("[name^=answer-]")) return;
  lastBox = target;
  partOf(target).querySelector(".symbols")?.removeAttribute("hidden");
});
// The phone's keyboard stays up as long as the box keeps the focus.
form.addEventListener("mousedown", (event) => event.target.closest(".symbols") && event.preventDefault());
form.addEventListener("click", ({ target }) => target.matches(".symbols button") && typeSymbol(target));

// Room for the reading, under the box that is being typed in.
form.addEventListener("input", ({ target }) => target.type === "text" && target.scrollIntoView({ block: "nearest" }));

// "No option applies" excludes the others.
form.addEventListener("input", ({ target }) => {
  if (target.type !== "checkbox" || !target.checked) return;
  for (const box of boxesOf(partOf(target))) {
    if ((box.value === "none") !== (target.value === "none")) box.checked = false;
  }
}, true);
