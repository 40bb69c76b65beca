// Say so if this browser still holds an edit that never reached the server.
import { unsent } from "./unsent.js";

const receipt = document.getElementById("receipt");
for (const row of receipt.querySelectorAll("[data-label]")) {
  const kept = unsent(receipt.dataset.keep, row.dataset.label);
  const text = kept.read()?.text;
  if (text === undefined || text === row.dataset.text) {
    kept.forget();
    continue;
  }
  const note = Object.assign(document.createElement("p"), { className: "notice wrong typed" });
  note.textContent = `This later edit did not arrive in time: “${text}”`;
  row.append(note);
}
