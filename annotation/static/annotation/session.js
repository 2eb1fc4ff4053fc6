// One tab's work on one item: it sends commands, and knows what can be undone.

import { Outbox, randomId } from "./outbox.js";

const UNDOABLE = ["accept", "reject", "add", "reword", "join", "separate"];

export const readJson = (page, id) => JSON.parse(page.getElementById(id).textContent);

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

export class Session {
  state = readJson(document, "state");
  #tab = randomId();
  // The version that the reader is known to have looked at. It waits for an action of theirs, since
  // a list may change under a key that is already on its way down.
  #seen = this.state.version;
  // What earlier tabs left unsent. This one shows it from the start, and so carries it on as its own.
  #inherited;
  #busySince = performance.now();
  #spent = 0;

  // `onList(element, hasNews)` gets each fresh list of phrases, and whether another tab changed it.
  // `onChange()` is called after any change, and `onLeftover(refusal)` for one on another item.
  constructor(url, user, { onList, onChange, onLeftover }) {
    const onAnswer = (html, batch) => {
      const answer = parsed(html);
      this.state = readJson(answer, "state");
      const own = batch.filter((command) => command.tab === this.#tab || this.#inherited.has(command));
      const hasNews = this.state.version > this.#seen + own.length;
      if (own.length) this.#seen = this.state.version;
      onList(answer.getElementById("phrases"), hasNews);
    };
    this.outbox = new Outbox(url, user, { onAnswer, onChange });
    this.#inherited = new Set(this.pending);
    this.outbox.followOtherTabs();
    Outbox.sendLeftovers(user, url, (html) => readJson(parsed(html), "state").refusals.forEach(onLeftover));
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
    const unsent = this.pending.filter((command) => this.#inherited.has(command));
    const follows = [...new Map(unsent.map(({ tab, id }) => [tab, id])).values()].join(" ");
    this.outbox.add({ kind, ...details, id: randomId(), tab: this.#tab, seen: this.#seen, follows, milliseconds });
  }

  get isBehind() {
    return this.state.version > this.#seen;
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
