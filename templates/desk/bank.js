// Live feedback on tried answers. All are sent each time, since later parts follow through.
import { ask, latest } from "./desk.js";

const trial = document.getElementById("trial");
if (trial) {
  const boxes = [...trial.querySelectorAll("[data-label]")];
  const answers = () => Object.fromEntries(boxes.map((box) => [box.dataset.label, box.value]));
  const place = (label) => document.getElementById(`verdict-${label}`);
  const shown = {};
  let typing;
  const check = latest(
    async () => (await ask(trial.dataset.try, answers())).json(),
    (verdicts) => {
      // A screen reader repeats whatever is replaced.
      for (const [label, html] of Object.entries(verdicts)) {
        if (html !== shown[label]) place(label).innerHTML = shown[label] = html;
      }
    },
    (message) => (place(typing).textContent = shown[typing] = message),
  );
  for (const box of boxes) {
    box.addEventListener("input", () => {
      typing = box.dataset.label;
      check();
    });
  }
}

const again = document.getElementById("again");
again?.addEventListener("click", () => {
  const address = new URL(again.href);
  for (const box of document.querySelectorAll("[name=part]:not(:checked)")) address.searchParams.append("without", box.value);
  again.href = address;
});

const current = document.querySelector(".index [aria-current]");
if (current) current.parentNode.scrollTop = current.offsetTop - current.parentNode.clientHeight / 2;
