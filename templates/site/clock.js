// The countdown. It runs on the seconds that the server sends, and only the server ends a sitting.
import { ask, form } from "./parts.js";

const ASK_EVERY = 30_000;
const SHOWN_BELOW = 3 * 3600;
const WARNINGS = [[60, "One minute is left."], [300, "Five minutes are left."]];

const face = document.getElementById("clock");
let end = Infinity;
let asked = performance.now();

export const secondsLeft = () => (end - performance.now()) / 1000;

export function setClock(seconds) {
  asked = performance.now();
  end = seconds === null ? Infinity : asked + 1000 * seconds;
  draw();
}

export function startClock(ended) {
  async function askServer() {
    asked = performance.now();
    const { status, text } = await ask(form.dataset.clock);
    if (status === 410) ended();
    else if (status === 200 && text.startsWith("{")) setClock(JSON.parse(text).seconds);
  }
  setClock(form.dataset.seconds ? Number(form.dataset.seconds) : null);
  // A whole class runs out together, so each waits a little of its own.
  const afterEnd = 500 + 2500 * Math.random();
  setInterval(() => {
    draw();
    const now = performance.now();
    if (now - asked > ASK_EVERY || now - Math.max(asked, end) > afterEnd) askServer();
  }, 250);
  // A sleeping phone stops its timers.
  document.addEventListener("visibilitychange", () => document.hidden || askServer());
}

function draw() {
  const left = Math.max(0, Math.ceil(secondsLeft()));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  const shown = hours ? `${hours}:${two(minutes)}:${two(seconds)}` : `${minutes}:${two(seconds)}`;
  face.hidden = left > SHOWN_BELOW;
  face.textContent = `${shown} left`;
  face.classList.toggle("short-of-time", left <= 60);
  const [warning, words] = [document.getElementById("warning"), WARNINGS.find(([at]) => left <= at)?.[1] ?? ""];
  if (warning.textContent !== words) warning.textContent = words;
}
