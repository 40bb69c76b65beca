// Keys that are pressed while the page waits are kept, and played in order once it is ready.

const queue = [];
let holds = 0;

addEventListener(
  "keydown",
  (event) => {
    const moves = /^(.|Enter|Tab|Backspace|Arrow.*)$/u.test(event.key);
    if (!holds || !moves || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) queue.push(event.key);
  },
  true,
);

function type(key) {
  const box = document.activeElement;
  if (!box.matches("input") || box.readOnly) return;
  const [start, end] = [box.selectionStart, box.selectionEnd];
  if (key === "Backspace") box.setRangeText("", start < end ? start : Math.max(start - 1, 0), end, "end");
  else box.setRangeText(key, start, end, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** `press` acts on the keys that are not text, and may itself begin another wait. */
export async function holdKeys(ready, press) {
  holds++;
  await ready;
  holds--;
  while (queue.length && !holds) {
    const key = queue.shift();
    if (/^(.|Backspace)$/u.test(key)) type(key);
    else press(key);
  }
}
