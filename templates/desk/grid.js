// The marks grid. Typing never waits: each change joins a line, and they are saved in order.
import { ask, latest, shortcut } from "./desk.js";

const grid = document.getElementById("grid");
const find = document.getElementById("find");
const panel = document.getElementById("key");
const problem = document.getElementById("problem");
const saved = document.getElementById("saved");
const address = grid?.dataset.address;
const SHARES = { f: 1, h: 0.5, z: 0 };

const papers = new Map(); // Each row's paper as the desk last confirmed it.
const cells = new Map(); // Likewise each box's score, with its `seen` of the records.
const entered = new Map(); // What each box held when it was last left or filled.
const waiting = new Map(); // How many of each box's changes are in the line.
const replacing = new Set(); // Rows that have marks on a paper other than the one shown.
const made = [];
let line = Promise.resolve();
let pending = 0;

const rowOf = (box) => box.closest("tr");
const paperBox = (row) => row.querySelector(".paper");
const scoreBoxes = (row) => [...row.querySelectorAll("[data-label]")];
const usable = (row) => scoreBoxes(row).filter((box) => !box.readOnly);
const query = (row, paper) => new URLSearchParams({ student: row.dataset.student, paper });
const failed = () => grid.querySelector("[aria-invalid=true]");

function put(box, value) {
  box.value = value;
  entered.set(box, value);
  if (box === document.activeElement) box.select();
}

/** Take the desk's word for these boxes, without wiping what is being typed or saved. */
function fill(row, data, boxes) {
  row.dataset.status = data.status;
  row.querySelector(".total").textContent = data.total;
  for (const box of boxes) {
    const cell = data.cells[box.dataset.label];
    cells.set(box, cell);
    box.readOnly = data.paper ? !cell || cell.void : false;
    box.classList.toggle("manual", Boolean(cell?.manual));
    const untouched = box.value === (entered.get(box) ?? "") && !waiting.get(box);
    if (untouched && box.ariaInvalid !== "true") put(box, cell?.value ?? "");
  }
}

function enqueue(box, job) {
  pending++;
  saved.textContent = "Saving…";
  line = line.then(job).catch((error) => {
    if (box) box.ariaInvalid = "true";
    problem.textContent = error.message;
    problem.hidden = false;
  });
  line = line.then(() => {
    if (!--pending) saved.textContent = failed() ? "The red boxes are not saved." : "All saved.";
  });
}

function mended(box) {
  box.ariaInvalid = null;
  problem.hidden = !failed();
}

async function choosePaper(row, typed) {
  // Until the new paper is known, no score may go to the old one.
  for (const box of scoreBoxes(row)) cells.delete(box);
  papers.set(row, "");
  const data = await (await ask(`${address}/row?${query(row, typed)}`)).json();
  papers.set(row, data.paper);
  replacing[data.replaces ? "add" : "delete"](row);
  if (paperBox(row).value === typed) put(paperBox(row), data.paper);
  mended(paperBox(row));
  fill(row, data, scoreBoxes(row));
  showKey();
}

async function save(box, typed) {
  const row = rowOf(box);
  const cell = cells.get(box);
  waiting.set(box, waiting.get(box) - 1);
  if (!cell) {
    if (!typed.trim()) return mended(box);
    throw new Error(`Not saved: ${box.ariaLabel} needs a version or paper code that has this part.`);
  }
  if (!typed.trim() && !cell.manual) {
    put(box, cell.value);
    return mended(box);
  }
  const score = typed in SHARES ? SHARES[typed] * cell.points : typed;
  try {
    const data = await (await ask(address, { seen: cell.seen, score })).json();
    made.push({ box, batch: data.batch });
    mended(box);
    // Marks made earlier on this paper come back into seen when it replaces another.
    fill(row, data, replacing.delete(row) ? scoreBoxes(row) : [box]);
  } catch (error) {
    // The message says what now stands, so entering the score again may replace it.
    box.ariaInvalid = "true";
    fill(row, await (await ask(`${address}/row?${query(row, papers.get(row))}`)).json(), [box]);
    throw error;
  }
}

function commit(box, again = false) {
  const typed = box.value;
  if (typed === entered.get(box) && !(again && box.ariaInvalid === "true")) return;
  entered.set(box, typed);
  if (!box.dataset.label) return enqueue(box, () => choosePaper(rowOf(box), typed));
  waiting.set(box, (waiting.get(box) ?? 0) + 1);
  enqueue(box, () => save(box, typed));
}

async function undo() {
  const last = made.pop();
  if (!last) return;
  const data = await (await ask(`${address}/undo`, { batch: last.batch })).json();
  const row = rowOf(last.box);
  if (data.paper === papers.get(row)) fill(row, data, [last.box]);
  last.box.focus();
}

function highlight() {
  const label = document.activeElement.dataset.label;
  for (const part of panel.querySelectorAll(".keyed")) {
    if (part.classList.toggle("current", part.dataset.label === label)) {
      panel.scrollTop = part.offsetTop - panel.clientHeight / 3;
    }
  }
}

let keyRow, keyShown;
const loadKey = latest(
  async (wanted) => (await ask(`${address}/key?${wanted}`)).text(),
  (html) => {
    panel.innerHTML = html;
    highlight();
  },
  (message) => (panel.textContent = message),
);

function showKey() {
  // Quick typing may have left the grid by the time that the row's paper is known.
  keyRow = document.activeElement.closest("#grid tbody tr") ?? keyRow;
  if (!keyRow) return;
  const wanted = String(query(keyRow, papers.get(keyRow)));
  if (wanted === keyShown) return highlight();
  loadKey((keyShown = wanted));
}

const enter = (row) => (papers.get(row) ? (usable(row)[0] ?? paperBox(row)) : paperBox(row)).focus();
const afterSaving = (go) => (line = line.then(() => failed() ?? go()));

function advance(box) {
  const row = rowOf(box);
  const boxes = scoreBoxes(row);
  const next = boxes.slice(boxes.indexOf(box) + 1).find((each) => !each.readOnly);
  const more = document.querySelector("[rel=next]");
  if (next) next.focus();
  else if (row.nextElementSibling) enter(row.nextElementSibling);
  else if (more) afterSaving(() => more.click());
  else {
    find.focus();
    find.select();
  }
}

function neighbour(box, key) {
  const cell = box.parentNode;
  const row = cell.parentNode;
  const beside = {
    ArrowLeft: box.selectionStart === 0 && cell.previousElementSibling,
    ArrowRight: box.selectionEnd === box.value.length && cell.nextElementSibling,
    ArrowUp: row.previousElementSibling?.cells[cell.cellIndex],
    ArrowDown: row.nextElementSibling?.cells[cell.cellIndex],
  }[key];
  return beside && beside.querySelector("input");
}

function onKey(event) {
  const box = event.target;
  const letter = shortcut(event);
  const next = neighbour(box, event.key);
  if (next) next.focus();
  else if (event.key === "Enter") {
    commit(box, true);
    advance(box);
  } else if (event.key === "Escape") {
    put(box, box.dataset.label ? (cells.get(box)?.value ?? "") : papers.get(rowOf(box)));
    mended(box);
  } else if (letter in SHARES && !box.readOnly && !event.repeat) {
    box.value = letter;
    commit(box, true);
    advance(box);
  } else if (letter === "u" && !event.repeat) enqueue(null, undo);
  else if (letter === "n") {
    commit(box);
    const where = { part: box.dataset.label, student: rowOf(box).dataset.student, alone: 1 };
    afterSaving(() => location.assign(`review?${new URLSearchParams(where)}`));
  } else return;
  event.preventDefault();
}

if (grid) {
  const rows = [...grid.tBodies[0].rows];
  for (const row of rows) {
    const data = JSON.parse(row.dataset.row);
    papers.set(row, data.paper);
    put(paperBox(row), data.paper);
    fill(row, data, scoreBoxes(row));
  }
  grid.addEventListener("keydown", onKey);
  // Typing the checker's own score again makes it a person's.
  grid.addEventListener("input", (event) => entered.set(event.target, false));
  grid.addEventListener("focusout", (event) => commit(event.target));
  grid.addEventListener("focusin", (event) => {
    event.target.select();
    showKey();
  });
  // Leaving the page waits for the line, and asks first if anything could not be saved.
  const leave = (event, go) => {
    if (grid.contains(document.activeElement)) commit(document.activeElement);
    if (!pending) return;
    event.preventDefault();
    afterSaving(go);
  };
  find.form.addEventListener("submit", (event) => leave(event, () => find.form.submit()));
  for (const link of document.querySelectorAll("[rel=next], [rel=prev]")) {
    link.addEventListener("click", (event) => leave(event, () => location.assign(link.href)));
  }
  addEventListener("beforeunload", (event) => {
    if (grid.contains(document.activeElement)) commit(document.activeElement);
    if (pending || failed()) event.preventDefault();
  });
  enter(rows[0]);
} else {
  find.focus();
  find.select();
}
