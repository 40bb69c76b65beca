// The review queue's form. It is an ordinary form; this only saves keystrokes.
import { ask, latest } from "./desk.js";

const form = document.getElementById("marking");
if (form) {
  const { score, comment, retype } = form.elements;
  const toScore = () => {
    score.focus({ preventScroll: true });
    score.select();
  };

  const steps = [...form.querySelectorAll("[name=step]")];
  for (const step of steps) {
    step.addEventListener("change", () => {
      const met = steps.filter((each) => each.checked);
      const earned = met.reduce((sum, each) => sum + Number(each.dataset.points), 0);
      score.value = Number(earned.toFixed(4));
      if (document.activeElement === score) score.select();
    });
  }

  const lines = () => comment.value.split("\n").filter((line) => line.trim());
  const reusable = [...form.querySelectorAll("[data-comment]")];
  const showUsed = () => {
    for (const button of reusable) button.ariaPressed = lines().includes(button.dataset.comment);
  };
  for (const button of reusable) {
    button.addEventListener("click", () => {
      const line = button.dataset.comment;
      const others = lines().filter((each) => each !== line);
      comment.value = (lines().includes(line) ? others : [...others, line]).join("\n");
      showUsed();
      toScore();
    });
  }
  comment.addEventListener("input", showUsed);
  showUsed();

  form.addEventListener("keydown", (event) => {
    const enter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (enter && event.repeat) event.preventDefault();
    else if (event.key === "Escape" || (enter && event.target === comment)) {
      event.preventDefault();
      toScore();
    } else if (enter && event.target === retype) {
      event.preventDefault();
      document.getElementById("use-retyped").click();
    }
  });

  if (retype) {
    const verdict = document.getElementById("verdict");
    const seen = form.querySelector("[name=seen]").value;
    const check = latest(
      async () => (await ask(retype.dataset.try, { seen, retype: retype.value })).text(),
      (html) => (verdict.innerHTML = retype.value.trim() ? html : ""),
      (message) => (verdict.textContent = message),
    );
    retype.addEventListener("input", check);
    retype.addEventListener("focus", check);
  }

  const dialog = document.querySelector("dialog");
  document.getElementById("show-page")?.addEventListener("click", () => dialog.showModal());
  toScore();
}
