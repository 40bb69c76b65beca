// What is typed in a form with `data-draft` stays in the browser until that form's action is done.
// The attribute lists what the text is for, such as the answers of several students. A draft comes
// back only where it was written for every one of them, so it never moves to another student.

const PREFIX = "quizgen-draft ";
const KEPT_MS = 60 * 24 * 3600 * 1000;

const done = document.getElementById("done")?.dataset.once;
for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
  const { sent, time } = JSON.parse(localStorage[key]);
  if ((done && sent === done) || Date.now() - time > KEPT_MS) localStorage.removeItem(key);
}

const isTick = (box) => box.type === "checkbox" || box.type === "radio";
const nameOf = (box) => (isTick(box) ? `${box.name}=${box.dataset.name ?? box.value}` : box.name);
const valueOf = (box) => (isTick(box) ? box.checked : box.value);

function keep(form) {
  const keys = form.dataset.draft.trim().split(" ").map((each) => PREFIX + each);
  const boxes = [...form.querySelectorAll(":is(input, textarea, select)[name]")].filter(
    (box) => !["hidden", "file", "password"].includes(box.type),
  );
  // A form that was refused comes back filled in, and says in NAME_was what is on record.
  const refused = "refused" in form.dataset;
  const recorded = new Map(boxes.map((box) => [box, form.elements[`${box.name}_was`]?.value ?? valueOf(box)]));

  const store = (sent) => {
    const edited = boxes.filter((box) => (refused && isTick(box)) || valueOf(box) !== recorded.get(box));
    const fields = Object.fromEntries(edited.map((box) => [nameOf(box), [valueOf(box), recorded.get(box)]]));
    const draft = JSON.stringify({ fields, sent, time: Date.now() });
    for (const key of keys) {
      if (edited.length) localStorage[key] = draft;
      else localStorage.removeItem(key);
    }
  };
  for (const name of ["input", "change"]) form.addEventListener(name, () => store());
  form.addEventListener("submit", () => store(form.elements.once.value));

  const draft = localStorage[keys[0]];
  if (refused) return store();
  if (!draft || keys.some((key) => localStorage[key] !== draft)) return;
  const { fields } = JSON.parse(draft);
  for (const box of boxes.filter((each) => nameOf(each) in fields)) {
    const [value, before] = fields[nameOf(box)];
    if (isTick(box)) box.checked = value;
    else if (box.name !== "comment") box.value = value;
    else {
      // Lines that another marker has added meanwhile stay.
      const known = `${before}\n${value}`.split("\n");
      box.value = [...box.value.split("\n").filter((line) => line && !known.includes(line)), value].join("\n");
    }
  }
  form.closest("details")?.setAttribute("open", "");
  const note = Object.assign(document.createElement("p"), { className: "notice partial" });
  note.textContent = "What you typed here earlier is back, and is not saved yet.";
  form.prepend(note);
}

document.querySelectorAll("form[data-draft]").forEach(keep);
