// A sitting: every edit is saved, and the page says whether it has been.
import { secondsLeft, setClock, startClock } from "./clock.js";
import { boxesOf, form, partOf, press, showTrouble, textOf } from "./parts.js";
import { Answer } from "./saving.js";

const HELD = "That did not go through. Press Hand in again once the top of the page says Saved.";

const parts = [...form.querySelectorAll(".part")];
const answers = new Map();
let leaving = false;

function ended() {
  if (leaving) return;
  leaving = true;
  location.replace(form.action);
}

function changed() {
  const waiting = [...answers.values()].filter((answer) => answer.dirty);
  const failed = waiting.find((answer) => answer.failure);
  const why = failed && (failed.stuck ? `See ${failed.label}.` : `${failed.failure} Trying again…`);
  const words = failed ? `Not saved. ${why}` : waiting.length ? "Saving…" : "Saved";
  const status = document.getElementById("saving");
  if (status.textContent !== words) status.textContent = words;
  status.className = failed ? "failed" : waiting.length ? "waiting" : "";
  const blank = (part) => !textOf(part).trim() && !part.querySelector(".tries, .photo");
  list("blanks", "No answer yet: ", parts.filter(blank));
  list("unread", "Not read for certain: ", parts.filter((part) => part.querySelector(".unread")));
}

/** Name these parts beside the button that hands in. */
function list(id, title, chosen) {
  const place = document.getElementById(id);
  const links = chosen.flatMap(({ id, dataset }, index) => [
    index ? ", " : title,
    Object.assign(document.createElement("a"), { href: `#${id}`, textContent: dataset.label }),
  ]);
  const words = links.map((each) => each.textContent ?? each).join("");
  if (place.textContent !== words) place.replaceChildren(...links);
  place.hidden = !chosen.length;
}

const saveAll = () => Promise.all([...answers.values()].map((answer) => answer.save()));

/** The answers go by `saving.js`, so only the part's own photos go with the button. */
async function pressWhenSaved(part, button) {
  const answer = answers.get(part);
  await answer?.save();
  if (answer?.dirty) {
    if (!answer.stuck) showTrouble(part, `${answer.failure} Try again.`);
    return;
  }
  const body = new FormData();
  for (const name of ["csrf", "code"]) body.set(name, form.elements[name].value);
  const photos = part.querySelector("[type=file]");
  for (const file of photos?.files ?? []) body.append(photos.name, file);
  await press(part, button, body);
  changed();
}

for (const part of parts.filter((each) => boxesOf(each).length)) {
  answers.set(part, new Answer(part, { changed, ended, clock: setClock }));
}
startClock(ended);
saveAll();

form.addEventListener("input", ({ target }) => {
  const hurry = secondsLeft() < 5 || target.type === "radio" || target.type === "checkbox";
  if (target.name.startsWith("answer-")) answers.get(partOf(target)).edited(hurry);
});
form.addEventListener("change", ({ target }) => {
  if (target.type === "file") pressWhenSaved(partOf(target), { name: "save", value: "" });
});
form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  const unsure = [...answers.values()].some((answer) => answer.sent !== null);
  if (button?.name === "hand_in" && !unsure) {
    leaving = true;
    return;
  }
  event.preventDefault();
  if (button && partOf(button)) return pressWhenSaved(partOf(button), button);
  if (button?.name !== "hand_in") {
    const boxes = parts.flatMap(boxesOf);
    boxes[boxes.indexOf(document.activeElement) + 1]?.focus();
  }
  await saveAll();
  const saved = ![...answers.values()].some((answer) => answer.dirty);
  if (button?.name !== "hand_in") return;
  if (saved) setTimeout(() => form.requestSubmit(button));
  else document.getElementById("held").textContent = HELD;
});

addEventListener("online", saveAll);
document.addEventListener("visibilitychange", saveAll);
addEventListener("pageshow", (event) => event.persisted && location.reload());
