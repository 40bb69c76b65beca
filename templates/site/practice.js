// Practice: show how an answer is read, and check it without leaving the page.
import { form, partOf, post, press, showReading, textOf } from "./parts.js";

const PAUSE = 350;
const timers = new Map();

async function read(part) {
  const text = textOf(part);
  const reply = await post(form.dataset.read, { label: part.dataset.label, text });
  if (reply.status === 200 && text === textOf(part)) showReading(part, JSON.parse(reply.text).reading);
}

form.addEventListener("input", ({ target }) => {
  const part = partOf(target);
  clearTimeout(timers.get(part));
  timers.set(part, setTimeout(read, PAUSE, part));
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  partOf(event.target).querySelector("[name=check]").click();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  press(partOf(event.submitter), event.submitter);
});
