// The key beside the marks grid, with the part of the current box picked out.
import { ask, latest } from "./desk.js";

const panel = document.getElementById("key");

function highlight() {
  const label = document.activeElement.dataset.label;
  for (const part of panel.querySelectorAll(".keyed")) {
    if (part.classList.toggle("current", part.dataset.label === label)) {
      panel.scrollTop = part.offsetTop - panel.clientHeight / 3;
    }
  }
}

let shown;
const loadKey = latest(
  async (address) => (await ask(address)).text(),
  (html) => {
    panel.innerHTML = html;
    highlight();
  },
  (message) => (panel.textContent = message),
);

export function showKeyAt(address) {
  if (address === shown) highlight();
  else loadKey((shown = address));
}
