// One tab's work on one item: it sends commands, and knows what can be undone.

import { Outbox, randomId } from "./outbox.js";

const UNDOABLE = ["accept", "reject", "add", "reword", "join", "separate"];

export const readJson = (page, id) => JSON.parse(page.getElementById(id).textContent);

export class Session {
  state = readJson(document, "state");
  #tab = randomId();
  #busySince = performance.now();
  #spent = 0;

  // `onList(element)` gets each fresh list of phrases; `onChange()` is called after any change.
  constructor(url, user, { onList, onChange }) {
    const onAnswer = (html) => {
      const answer = new DOMParser().parseFromString(html, "text/html");
      this.state = readJson(answer, "state");
      onList(answer.getElementById("phrases"));
    };
    this.outbox = new Outbox(url, user, { onAnswer, onChange });
    Outbox.sendLeftovers(user, url);
    // Time in another tab or window is not time spent on this item.
    document.addEventListener("visibilitychange", () => this.#clock(document.hidden));
  }

  #clock(wasBusy) {
    if (wasBusy) this.#spent += performance.now() - this.#busySince;
    this.#busySince = performance.now();
  }

  get pending() {
    return this.outbox.pending;
  }

  send(kind, details = {}) {
    this.#clock(true);
    const milliseconds = Math.round(this.#spent);
    this.#spent = 0;
    this.outbox.add({ kind, ...details, id: randomId(), tab: this.#tab, seen: this.state.version, milliseconds });
  }

  get lastUndoable() {
    const undone = new Set(this.pending.filter(({ kind }) => kind === "undo").map(({ other }) => other));
    const unsent = this.pending.filter(({ kind }) => UNDOABLE.includes(kind));
    return [...this.state.history, ...unsent].findLast(({ id }) => !undone.has(id));
  }

  get comment() {
    return this.pending.findLast(({ kind }) => kind === "flag")?.other ?? this.state.comment;
  }
}
