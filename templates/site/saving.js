// Saving one answer. A text is sent again until the server confirms it, and only then the next.
import { form, post, setText, showReading, showTrouble, textOf } from "./parts.js";
import { unsent } from "./unsent.js";

const PAUSE = 350;
const LONGEST_WAIT = 2500;
const RETRY = 2000;

export class Answer {
  /** Why it is not being saved, if it is not. */
  failure = "";
  /** The text that the server may or may not have. */
  sent = null;
  #running = null;
  #timer = null;
  #waitingSince = null;

  constructor(part, { changed, clock, ended }) {
    Object.assign(this, { part, changed, clock, ended, label: part.dataset.label });
    this.stamp = form.elements[`stamp-${this.label}`];
    this.kept = unsent(form.dataset.keep, this.label);
    // The student may have typed before this script arrived.
    this.saved = "unsaved" in part.dataset ? null : textOf(part, true);
    // The page says that another window changed it. Only a further edit may replace that.
    if (this.saved === null) this.failure = "overtaken";
    const left = this.kept.read();
    if (left && left.text !== this.saved && !this.dirty) {
      [this.stamp.value, this.sent, this.saved] = [left.stamp, left.sent, null];
      setText(part, left.text);
    } else this.kept.forget();
  }

  get dirty() {
    return this.stamp.isConnected && (this.sent !== null || textOf(this.part) !== this.saved);
  }

  /** Whether it waits for the student, who is told why under the box. */
  get stuck() {
    return ["clash", "overtaken", "refused"].includes(this.failure);
  }

  edited(hurry) {
    if (this.failure === "overtaken") this.failure = "";
    this.#keep();
    this.#waitingSince ??= performance.now();
    const overdue = performance.now() - this.#waitingSince > LONGEST_WAIT;
    this.#later(hurry || overdue ? 0 : PAUSE);
    this.changed();
  }

  /** Resolves once it is saved, or has failed for now. */
  save() {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    return (this.#running ??= this.#send().finally(() => {
      this.#running = null;
      this.changed();
    }));
  }

  async #send() {
    if (this.failure === "clash" || this.failure === "overtaken") return;
    if (this.failure === "refused") showTrouble(this.part);
    if (!this.dirty) this.failure = "";
    while (this.dirty) {
      const text = (this.sent ??= textOf(this.part));
      this.#keep();
      const fields = { code: form.elements.code.value, label: this.label, stamp: this.stamp.value, text };
      const { status, text: body } = await post(form.dataset.save, fields);
      if (status === 410) return this.ended();
      if (status === 400 || status === 413) {
        [this.sent, this.failure] = [null, "refused"];
        return showTrouble(this.part, body);
      }
      if ((status !== 200 && status !== 409) || !body.startsWith("{")) {
        this.failure = status === 200 ? "There is no connection." : body;
        return this.#later(RETRY + Math.random() * RETRY);
      }
      const reply = JSON.parse(body);
      this.sent = null;
      this.clock(reply.seconds);
      if (status === 409) return this.#askWhich(reply);
      [this.stamp.value, this.saved, this.failure] = [reply.stamp, text, ""];
      showReading(this.part, reply.reading);
    }
    this.kept.forget();
  }

  #askWhich({ stamp, other }) {
    const choice = (words, text) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: words });
      button.onclick = () => {
        [this.stamp.value, this.saved, this.failure] = [stamp, null, ""];
        setText(this.part, text ?? textOf(this.part));
        showTrouble(this.part);
        this.edited(true);
      };
      return button;
    };
    const words = document.createElement("p");
    words.textContent = `Not saved. Another window saved “${other}” here.`;
    this.failure = "clash";
    showTrouble(this.part, words, choice("Keep this one"), " ", choice("Use the other", other));
  }

  #keep() {
    this.kept.keep({ stamp: this.stamp.value, sent: this.sent, text: textOf(this.part) });
  }

  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), delay);
  }
}
