// The review queue's form. It is an ordinary form; this only saves keystrokes.
// No letter saves anything, so words that are typed outside the note can be moved into it.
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
      comment.dispatchEvent(new Event("input", { bubbles: true }));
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

  const PAUSE_MS = 1500;
  const TURN_MS = 350;
  const WORD_MS = 250;
  let run = ""; // The keys that were pressed in a row, outside any box for text.
  let pressed, restore, turning;

  const remember = () => {
    const [points, note, ticks] = [score.value, comment.value, steps.map((each) => each.checked)];
    return () => {
      [score.value, comment.value] = [points, note];
      steps.forEach((each, number) => (each.checked = ticks[number]));
    };
  };

  const toNote = () => {
    restore();
    dialog?.close();
    comment.value = [...lines(), run].join("\n");
    comment.focus();
    comment.setSelectionRange(comment.value.length, comment.value.length);
    run = "";
  };

  const fillShare = (share) => {
    for (const step of steps) step.checked = share === 1;
    score.value = Number((share * score.dataset.points).toFixed(4));
    toScore();
  };

  const onKey = (event) => {
    const { key, target } = event;
    if (key === "Shift") return;
    const inText = target === comment || target === retype;
    const typed = key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
    // The n that has just opened the note may be a letter of a word, as in "nice" or "wrong".
    const inWord = /(n[aeiou]|[aeiou]n[a-z ])$/.test(run + key) && event.timeStamp - pressed < WORD_MS;
    if (typed && inWord && target === comment) {
      toNote();
      return;
    }
    const plain = typed && !inText;
    if (!plain || event.timeStamp - pressed > PAUSE_MS) run = "";
    if (!plain || (key === " " && !run && target !== score)) return;
    clearTimeout(turning);
    if (!run) restore = remember();
    [run, pressed] = [run + key, event.timeStamp];
    const wanted = (dialog?.open ? dialog : document).querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (/[\d.,]/.test(key) && !dialog?.open) {
      if (target !== score) toScore();
      return;
    }
    if (!wanted || /[fhzu].*[fhzu]/.test(run)) toNote();
    else if (wanted.dataset.share) fillShare(Number(wanted.dataset.share));
    // It may be the first letter of a word, whose rest must not go to the next student.
    else if (wanted.href) turning = setTimeout(() => wanted.click(), TURN_MS);
    else return;
    event.preventDefault();
    form.dispatchEvent(new Event("input"));
  };
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("pointerdown", () => (run = ""));
  toScore();
}
