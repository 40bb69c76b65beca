// Follow long work, and show the page again once it is over.
import { ask } from "./desk.js";

const bar = document.querySelector("[data-progress]");
const words = document.getElementById("step");
while (bar) {
  const step = await ask(bar.dataset.progress).then((answer) => answer.json(), () => null);
  if (!step) words.textContent = "There is no answer. The desk may have been closed.";
  else if (step.over) {
    location.replace(location.pathname);
    break;
  } else if (step.total) {
    Object.assign(bar, { max: step.total, value: step.done });
    words.textContent = `${step.title}: ${step.done} of ${step.total}`;
  } else {
    bar.removeAttribute("value");
    words.textContent = `${step.title}…`;
  }
  await new Promise((wake) => setTimeout(wake, 200));
}
