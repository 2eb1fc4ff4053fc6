// The box in which a phrase is added or reworded, with completions from the text's candidates.

const SHOWN = 8;
const fold = (text) => ` ${text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[-\s]+/g, " ")}`;

export class Entry {
  #candidates = null;
  #chosen = -1;
  #original = null;

  // `onDone(phrase, original)`: no phrase if it was cancelled, no original unless it is a rewording.
  constructor(form, lookUp, onDone) {
    Object.assign(this, { form, lookUp, onDone, input: form.elements.phrase, options: form.querySelector("ul") });
    this.input.addEventListener("focus", () => this.#load());
    this.input.addEventListener("input", () => this.#complete());
    this.input.addEventListener("blur", () => this.#offer([]));
    this.input.addEventListener("keydown", (event) => this.#onKey(event));
    this.options.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (event.target.matches("li")) this.#close(event.target.textContent);
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#close(this.options.children[this.#chosen]?.textContent ?? this.input.value);
    });
  }

  open(original = null) {
    this.#reset(original);
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  #reset(original) {
    this.#original = original;
    this.input.value = original ?? "";
    this.input.ariaLabel = original ? `Reword ${original}` : "Add a phrase";
    this.form.querySelector("button").textContent = original ? "Reword" : "Add";
  }

  #close(typed) {
    const original = this.#original;
    this.#reset(null);
    this.input.blur();
    this.onDone(typed.trim().replace(/\s+/g, " "), original);
  }

  async #load() {
    if (this.#candidates) return;
    const answer = await this.lookUp([]);
    this.#candidates = answer?.completions.map((phrase) => ({ phrase, folded: fold(phrase) }));
    if (this.#candidates && document.activeElement === this.input && this.input.value !== this.#original) this.#complete();
  }

  #complete() {
    const typed = fold(this.input.value.trimStart());
    const found = typed.length > 2 ? (this.#candidates ?? []).filter(({ folded }) => folded.includes(typed)) : [];
    this.#offer(found.slice(0, SHOWN).map(({ phrase }) => phrase));
  }

  #offer(phrases) {
    const option = (textContent, i) => Object.assign(document.createElement("li"), { textContent, id: `completion-${i}`, role: "option" });
    this.options.replaceChildren(...phrases.map(option));
    this.options.hidden = !phrases.length;
    this.input.ariaExpanded = phrases.length > 0;
    this.#choose(-1);
  }

  #choose(index) {
    this.#chosen = Math.max(-1, Math.min(index, this.options.children.length - 1));
    [...this.options.children].forEach((option, i) => (option.ariaSelected = i === this.#chosen));
    if (this.#chosen < 0) this.input.removeAttribute("aria-activedescendant");
    else this.input.setAttribute("aria-activedescendant", `completion-${this.#chosen}`);
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Escape")) return;
    event.preventDefault();
    if (step) this.#choose(this.#chosen + step);
    else this.#close("");
  }
}
