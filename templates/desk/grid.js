// The marks grid. Typing never waits: each change joins a line, and they are saved in order.
import { ask } from "./desk.js";
import { holdKeys } from "./held_keys.js";
import { showKeyAt } from "./key_panel.js";

const grid = document.getElementById("grid");
const find = document.getElementById("find");
const problem = document.getElementById("problem");
const saved = document.getElementById("saved");
const address = grid.dataset.address;
const SHARES = { f: 1, h: 0.5, z: 0 };
const COMMAND = /^[un]$/;
const WORD_OR_ID = /^(?![fhzun]$).*\p{L}|^0\d/u;

const papers = new Map(); // Each row's paper as the desk last confirmed it.
const cells = new Map(); // Likewise each box's score, with what was seen of the records.
const entered = new Map(); // What each box held when it was last left or filled.
const held = new Map(); // The same, but kept while the box is being typed in.
const waiting = new Map(); // How many of each box's changes are in the line.
const replacing = new Set(); // Rows that have marks on a paper other than the one shown.
const reasons = new Map(); // Why each red box was not saved.
const made = [];
let line = Promise.resolve();
let pending = 0;
let said = "";

const rowOf = (box) => box.closest("tr");
const paperBox = (row) => row.querySelector(".paper");
const scoreBoxes = (row) => [...row.querySelectorAll("[data-label]")];
const usable = (row) => scoreBoxes(row).filter((box) => !box.readOnly);
const query = (row, paper) => new URLSearchParams({ student: row.dataset.student, paper });
const failed = () => grid.querySelector("[aria-invalid=true]");

function put(box, value) {
  box.value = value;
  entered.set(box, value);
  held.set(box, value);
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
  said = "";
  saved.textContent = "Saving…";
  line = line.then(job).catch((error) => {
    if (box) box.ariaInvalid = "true";
    reasons.set(box, error.message);
    showReasons();
  });
  line = line.then(() => {
    if (!--pending) saved.textContent = failed() ? "The red boxes are not saved." : `${said}All saved.`;
  });
}

function mended(box) {
  box.ariaInvalid = null;
  for (const each of [box, null]) reasons.delete(each);
  showReasons();
}

function showReasons() {
  problem.textContent = [...new Set(reasons.values())].join("\n");
  problem.hidden = !reasons.size;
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
    made.push({ box, change: data.change });
    mended(box);
    // Marks made earlier on this paper come back into view when it replaces another.
    fill(row, data, replacing.delete(row) ? scoreBoxes(row) : [box]);
  } catch (error) {
    // The message says what now stands, so entering the score again may replace it.
    box.ariaInvalid = "true";
    fill(row, await (await ask(`${address}/row?${query(row, papers.get(row))}`)).json(), [box]);
    throw error;
  }
}

/** Drop what was typed since the box was entered. */
const revert = (box) => put(box, held.get(box));

function commit(box, again = false) {
  if (box.dataset.label && COMMAND.test(box.value)) revert(box);
  const typed = box.value;
  if (typed === entered.get(box) && !(again && box.ariaInvalid === "true")) return;
  entered.set(box, typed);
  held.set(box, typed);
  if (!box.dataset.label) return enqueue(box, () => choosePaper(rowOf(box), typed));
  waiting.set(box, (waiting.get(box) ?? 0) + 1);
  enqueue(box, () => save(box, typed));
}

async function undo() {
  const last = made.pop();
  if (!last) throw new Error("Nothing was entered here. Undo earlier scores under Recent changes.");
  said = `${(await (await ask(`${address}/undo`, { change: last.change })).json()).words} `;
  const row = rowOf(last.box);
  fill(row, await (await ask(`${address}/row?${query(row, papers.get(row))}`)).json(), [last.box]);
  last.box.focus();
}

let keyRow;
function showKey() {
  // Quick typing may have left the grid by the time that the row's paper is known.
  keyRow = document.activeElement.closest("#grid tbody tr") ?? keyRow;
  if (keyRow?.isConnected) showKeyAt(`${address}/key?${query(keyRow, papers.get(keyRow))}`);
}

const enter = (row) => (papers.get(row) ? (usable(row)[0] ?? paperBox(row)) : paperBox(row)).focus();
const rowsOf = (card) => [...card.querySelectorAll("tbody tr")];

function toFind(text = "") {
  find.focus();
  find.value = text;
}

function setUp(card) {
  for (const row of rowsOf(card)) {
    const data = JSON.parse(row.dataset.row);
    papers.set(row, data.paper);
    put(paperBox(row), data.paper);
    fill(row, data, scoreBoxes(row));
  }
  return rowsOf(card);
}

/** Show other students. Rows with a red box stay above them until they are mended. */
function turnTo(href, searching = false) {
  document.activeElement.blur();
  enqueue(null, async () => {
    find.focus();
    const page = new DOMParser().parseFromString(await (await ask(href)).text(), "text/html");
    for (const card of [...grid.children]) {
      for (const row of rowsOf(card)) if (!row.querySelector("[aria-invalid=true]")) row.remove();
      if (!rowsOf(card).length) card.remove();
    }
    grid.append(page.querySelector("#grid > *"));
    document.getElementById("pages").replaceWith(page.getElementById("pages"));
    history.pushState(null, "", href);
    begin(searching);
  });
  holdKeys(line, press);
}

/** Scores that are typed ahead must not fall on the first of several students that were found. */
function begin(searching) {
  const rows = setUp(grid.lastElementChild);
  if (rows.length === 1 || (rows.length && !searching)) enter(rows[0]);
  else find.focus();
}

function advance(box) {
  const row = rowOf(box);
  const boxes = scoreBoxes(row);
  const next = boxes.slice(boxes.indexOf(box) + 1).find((each) => !each.readOnly);
  const rows = rowsOf(grid);
  const more = document.querySelector("[rel=next]");
  if (next) next.focus();
  else if (row !== rows.at(-1)) enter(rows[rows.indexOf(row) + 1]);
  else if (more) turnTo(more.href);
  else toFind();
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

function command(box) {
  const letter = box.value;
  revert(box);
  const where = { part: box.dataset.label, student: rowOf(box).dataset.student, alone: 1 };
  if (letter === "u") enqueue(null, undo);
  else line.then(() => location.assign(`review?${new URLSearchParams(where)}`));
  holdKeys(line, press);
}

/** Act on a key that is not text. Says whether it meant anything. */
function press(key) {
  const box = document.activeElement;
  if (box === find) {
    const first = rowsOf(grid.lastElementChild)[0];
    if (key === "Enter") turnTo(`${address}?${new URLSearchParams({ find: find.value })}`, true);
    else if (key === "ArrowDown" && first) enter(first);
    else return false;
    return true;
  }
  if (!grid.contains(box)) return false;
  const onward = key === "Enter" || key === "Tab";
  const next = neighbour(box, key);
  if (next) next.focus();
  else if (key === "Enter" && box.dataset.label && COMMAND.test(box.value)) command(box);
  else if (onward) {
    commit(box, true);
    // Which boxes the next scores belong in is known only with the paper.
    if (box.dataset.label) advance(box);
    else holdKeys(line.then(() => advance(box)), press);
  } else if (key === "Escape") {
    const paper = papers.get(rowOf(box));
    put(box, box.dataset.label ? (cells.get(box)?.value ?? "") : paper);
    if (!box.dataset.label && !paper) enqueue(box, () => choosePaper(rowOf(box), ""));
    mended(box);
  } else return false;
  return true;
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && event.repeat) event.preventDefault();
  else if (!event.shiftKey && press(key)) event.preventDefault();
  // A letter in a box is text, and no shortcut of the page.
  if (target.dataset.label) event.stopPropagation();
}

grid.addEventListener("keydown", onKey);
find.addEventListener("keydown", onKey);
grid.addEventListener("input", ({ target: box }) => {
  const typed = box.value;
  // Typing the checker's own score again makes it a person's.
  entered.set(box, false);
  if (box.dataset.label && WORD_OR_ID.test(typed)) {
    revert(box);
    toFind(typed === "s" ? "" : typed);
  }
});
grid.addEventListener("focusout", ({ target }) => target.matches("input") && commit(target));
grid.addEventListener("focusin", ({ target }) => {
  target.select?.();
  showKey();
});
document.addEventListener("click", (event) => {
  if (!event.target.matches("#pages a")) return;
  event.preventDefault();
  turnTo(event.target.href);
});
addEventListener("popstate", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (grid.contains(document.activeElement)) commit(document.activeElement);
  if (pending || failed()) event.preventDefault();
});
begin(Boolean(find.value));
