// What an annotator can do on the bench. Each public method answers one key or button.

import { toast } from "../kpsite/site.js";
import { Entry } from "./entry.js";
import { Session } from "./session.js";
import { hint, showSaving } from "./status.js";

const byId = (id) => document.getElementById(id);

export class Judging {
  #joining = null;
  #warnedOfNothing = false;
  #leaving = false;

  constructor(bench, { act, user }) {
    this.bench = bench;
    this.session = new Session(act, user, {
      onList: (list, hasNews) => this.#receive(list, hasNews),
      onChange: () => this.#show(),
      onLeftover: (refusal) => toast(`On an item that you left earlier: ${refusal}`),
    });
    this.entry = new Entry(byId("entry"), bench.evidence.lookUp, (phrase, original) => this.#entered(phrase, original));
    byId("flag")?.addEventListener("submit", () => this.#send("flag", { other: byId("comment").value }));
    document.addEventListener("selectionchange", () => this.#offerSelection());
    byId("text").addEventListener("scroll", () => this.#offerSelection());
    // Pressing a button would otherwise clear the selection that it is meant to add.
    byId("add-selection").addEventListener("mousedown", (event) => event.preventDefault());
    addEventListener("beforeunload", (event) => this.session.pending.length && event.preventDefault());
    this.#show();
    this.session.outbox.send();
  }

  // Keys that come between "finish" and the next item were not meant for this one.
  get isLeaving() {
    return this.#leaving && !this.session.outbox.failure;
  }

  #send(kind, details) {
    this.cancel();
    this.#leaving = kind === "finish" || kind === "skip";
    this.session.send(kind, details);
  }

  #receive(list, hasNews) {
    const { bench, session } = this;
    bench.list.expect(session.pending);
    bench.list.update(list);
    bench.list.rows.forEach((row) => bench.evidence.label(row));
    bench.evidence.fetchMissing(bench.list.rows.map((row) => row.dataset.phrase));
    if (session.state.refusals.length) {
      hint(session.state.refusals.join(" "));
      this.#leaving = false;
    } else if (hasNews) {
      hint("This item was changed in another tab. The list has those changes now.");
    }
    if (this.#leaving && !session.pending.length) byId("next").submit();
  }

  #show() {
    const { bench, session } = this;
    bench.show(session.pending);
    showSaving(session.outbox, session.isBehind);
    const counts = { accepted: "accepted", rejected: "rejected", "": "left" };
    byId("tally").textContent = Object.entries(counts)
      .map(([verdict, name]) => `${bench.list.count(verdict)} ${name}`)
      .join(" · ");
    document.querySelector("[data-do=more]")?.toggleAttribute("hidden", !session.state.hasMore);
    byId("flag-label")?.replaceChildren(session.comment ? "Flagged" : "Flag");
  }

  #offerSelection() {
    const [box, button] = [this.bench.text.selectionBox, byId("add-selection")];
    button.hidden = !box;
    if (!box) return;
    button.style.left = `${Math.min(box.left, innerWidth - button.offsetWidth - 8)}px`;
    button.style.top = `${Math.min(box.bottom + 8, innerHeight - button.offsetHeight - 8)}px`;
  }

  #entered(phrase, original) {
    if (phrase && original) {
      const following = this.bench.list.neighbour(1);
      this.#send(phrase === original ? "accept" : "reword", { phrase: original, other: phrase });
      this.bench.goTo(following);
    } else if (phrase) {
      this.#send("add", { phrase });
      // Its row is at the top of the list, which does not jump there.
      if (this.bench.list.element.parentElement.scrollTop) toast(`Added “${phrase}”.`);
    }
    this.bench.focus();
  }

  #judge(kind) {
    if (!this.bench.phrase) return;
    this.#send(kind, { phrase: this.bench.phrase });
    this.bench.move(1);
  }

  accept() {
    this.#judge("accept");
  }

  reject() {
    this.#judge("reject");
  }

  add() {
    const selection = this.bench.text.takeSelection();
    if (selection) this.#send("add", selection);
    else this.entry.open();
  }

  reword() {
    if (this.bench.phrase) this.entry.open(this.bench.phrase);
  }

  join() {
    const [first, row] = [this.#joining, this.bench.list.current];
    this.cancel();
    if (first && first !== row) {
      this.#send("join", { phrase: first.dataset.phrase, other: row.dataset.phrase });
    } else if (row && !first) {
      this.#joining = row;
      row.classList.add("joining");
      hint(`Go to the phrase that “${row.dataset.phrase}” is a variant of, and join again. Escape cancels.`);
    }
  }

  separate() {
    if (this.bench.phrase) this.#send("separate", { phrase: this.bench.phrase });
  }

  undo() {
    const last = this.session.lastUndoable;
    if (!last) return hint("There is nothing to undo.");
    this.#send("undo", { other: last.id });
    this.bench.goTo(this.bench.list.rowOf(last.phrase));
  }

  finish() {
    const isEmpty = !this.bench.list.count("accepted") && !this.session.pending.some(({ kind }) => kind === "add");
    if (!isEmpty || this.#warnedOfNothing) return this.#send("finish");
    hint("Nothing is accepted. Finish again to say that this text has no keyphrases.");
    this.#warnedOfNothing = true;
  }

  skip() {
    this.#send("skip");
  }

  more() {
    this.#send("more");
  }

  flag() {
    byId("comment").value = this.session.comment;
    byId("flag").showModal();
  }

  cancel() {
    this.#joining?.classList.remove("joining");
    this.#joining = null;
    this.#warnedOfNothing = false;
    hint("");
  }
}
