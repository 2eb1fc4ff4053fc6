// The marks in the text. The server says where phrases are; only the paragraphs concerned are redrawn.

const CONTEXT = 60;
// Far more than a phrase may have, so the server still refuses a selection that was cut.
const LONGEST_SELECTION = 4000;

export class Text {
  #paragraphs;
  #spans = new Map();
  #marks = new Map();
  #phrasesOf = new WeakMap();
  #here = [];

  // `stateOf(phrase)` is "current", "accepted", "rejected" or "".
  constructor(element, stateOf) {
    Object.assign(this, { element, stateOf });
    this.#paragraphs = [...element.querySelectorAll("[data-start]")].map((node) => ({
      node,
      start: Number(node.dataset.start),
      text: node.textContent,
      spans: [],
    }));
  }

  // Takes a list of {phrase, spans}.
  mark(evidence) {
    const touched = new Set();
    for (const { phrase, spans } of evidence) {
      this.#spans.set(phrase, spans);
      this.#marks.set(phrase, new Set());
      for (const [start, end] of spans) {
        for (let i = this.#paragraphAt(start); this.#paragraphs[i]?.start < end; i++) {
          const paragraph = this.#paragraphs[i];
          paragraph.spans.push({ phrase, start: start - paragraph.start, end: end - paragraph.start });
          touched.add(paragraph);
        }
      }
    }
    touched.forEach((paragraph) => this.#draw(paragraph));
  }

  #paragraphAt(offset) {
    let [low, high] = [0, this.#paragraphs.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#paragraphs[middle].start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  // Phrases overlap, so the text is cut wherever any of them starts or ends.
  #draw({ node, text, spans, start: offset }) {
    for (const old of node.children) {
      for (const phrase of this.#phrasesOf.get(old)) this.#marks.get(phrase).delete(old);
    }
    const edges = spans.flatMap(({ start, end }) => [Math.max(start, 0), Math.min(end, text.length)]);
    const cuts = [...new Set([0, ...edges, text.length])].sort((a, b) => a - b);
    const waiting = spans.toSorted((a, b) => b.start - a.start);
    const pieces = new DocumentFragment();
    let covering = [];
    for (const [i, start] of cuts.slice(0, -1).entries()) {
      while (waiting.at(-1)?.start <= start) covering.push(waiting.pop());
      covering = covering.filter(({ end }) => end > start);
      const piece = text.slice(start, cuts[i + 1]);
      pieces.append(covering.length ? this.#newMark(piece, offset + start, covering) : piece);
    }
    node.replaceChildren(pieces);
  }

  #newMark(text, offset, covering) {
    const mark = Object.assign(document.createElement("mark"), { textContent: text, offset });
    const phrases = covering.map(({ phrase }) => phrase).sort((a, b) => b.length - a.length);
    this.#phrasesOf.set(mark, phrases);
    for (const phrase of phrases) this.#marks.get(phrase).add(mark);
    this.#colour(mark);
    return mark;
  }

  #colour(mark) {
    const states = this.#phrasesOf.get(mark).map(this.stateOf);
    mark.className = ["current", "accepted", ""].find((state) => states.includes(state)) ?? "rejected";
    mark.classList.toggle("here", this.#here.includes(mark));
  }

  recolour(phrase) {
    this.#marks.get(phrase)?.forEach((mark) => this.#colour(mark));
  }

  phraseAt(target) {
    return this.#phrasesOf.get(target)?.find((phrase) => this.stateOf(phrase) !== "rejected");
  }

  // Only the text's own pane scrolls, and only if the occurrence is out of sight.
  reveal(phrase, occurrence) {
    this.#here.forEach((mark) => mark.classList.remove("here"));
    const [start, end] = this.#spans.get(phrase)?.[occurrence] ?? [];
    this.#here = [...(this.#marks.get(phrase) ?? [])].filter(({ offset }) => offset >= start && offset < end);
    if (!this.#here.length) return;
    this.#here.forEach((mark) => mark.classList.add("here"));
    this.#here[0].closest("details")?.setAttribute("open", "");
    const [place, pane] = [this.#here[0], this.element].map((node) => node.getBoundingClientRect());
    if (place.top < pane.top + 8 || place.bottom > pane.bottom - 24) {
      this.element.scrollTop += place.top - pane.top - pane.height / 3;
    }
  }

  #selectedRange() {
    const selection = getSelection();
    const range = selection.isCollapsed ? null : selection.getRangeAt(0);
    return range && this.element.contains(range.commonAncestorContainer) ? range : null;
  }

  get selectionBox() {
    return this.#selectedRange()?.getBoundingClientRect();
  }

  // With the text on either side, by which the server snaps it to whole words.
  takeSelection() {
    const range = this.#selectedRange();
    if (!range) return null;
    const [before, after] = [range.startContainer, range.endContainer].map((node) => {
      const around = new Range();
      around.selectNodeContents(node.parentElement.closest("[data-start]") ?? node);
      return around;
    });
    before.setEnd(range.startContainer, range.startOffset);
    after.setStart(range.endContainer, range.endOffset);
    const phrase = `${range}`.slice(0, LONGEST_SELECTION);
    getSelection().removeAllRanges();
    return { phrase, before: `${before}`.slice(-CONTEXT), after: `${after}`.slice(0, CONTEXT) };
  }
}
