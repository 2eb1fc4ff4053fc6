// The text and the list, kept in step. This is all of the workbench that a viewer gets.

import { Evidence } from "./evidence.js";
import { PhraseList } from "./list.js";
import { readJson } from "./session.js";
import { Text } from "./text.js";

const byId = (id) => document.getElementById(id);

export class Bench {
  #occurrence = 0;
  #verdicts = new Map();
  #shown;

  constructor(panel) {
    this.text = new Text(byId("text"), (phrase) => (phrase === this.#shown ? "current" : (this.#verdicts.get(phrase) ?? "rejected")));
    this.list = new PhraseList(byId("phrases"), (phrase) => {
      this.#verdicts.set(phrase, this.list.rowOf(phrase)?.dataset.verdict);
      this.text.recolour(phrase);
    });
    this.evidence = new Evidence(panel.dataset.lookUp, (found) => {
      this.text.mark(found);
      this.list.rows.forEach((row) => this.evidence.label(row));
      this.evidence.show(this.phrase, this.#occurrence);
    });
    this.show([]);
    this.evidence.add(readJson(document, "evidence"));
    this.focus();
  }

  get phrase() {
    return this.list.current?.dataset.phrase;
  }

  // Nothing here scrolls or takes the focus, so it is safe whenever an answer arrives.
  show(pending) {
    this.list.overlay(pending);
    byId("current").hidden = !this.list.current;
    this.#showCurrent();
  }

  #showCurrent() {
    document.querySelector("[data-do=separate]")?.toggleAttribute("hidden", !this.list.current?.dataset.joined);
    const before = this.#shown;
    if (before === this.phrase) return;
    this.#shown = this.phrase;
    this.#occurrence = 0;
    [before, this.phrase].forEach((phrase) => this.text.recolour(phrase));
    this.evidence.show(this.phrase, 0);
  }

  focus() {
    this.list.current?.focus({ preventScroll: true });
    if (this.list.current) scrollWithin(this.list.element.parentElement, this.list.current);
  }

  goTo(row, { revealText = true } = {}) {
    if (!row) return;
    this.list.moveTo(row);
    this.#showCurrent();
    this.focus();
    if (revealText) this.text.reveal(this.phrase, this.#occurrence);
  }

  move(step) {
    this.goTo(this.list.neighbour(step));
  }

  moveInText(step) {
    const count = this.evidence.of(this.phrase)?.spans.length;
    if (!count) return;
    this.#occurrence = (this.#occurrence + step + count) % count;
    this.evidence.show(this.phrase, this.#occurrence);
    this.text.reveal(this.phrase, this.#occurrence);
  }
}

// scrollIntoView would also move the page, and on a phone push the text out of sight.
function scrollWithin(pane, row) {
  const margin = Math.min(row.offsetHeight, pane.clientHeight / 4);
  const least = row.offsetTop + row.offsetHeight + margin - pane.clientHeight;
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, least), row.offsetTop - margin);
}
