// The list of phrases and its cursor. A row shows what is saved, with unsent commands laid over it.

const VERDICTS = { accept: "accepted", add: "accepted", join: "accepted", reject: "rejected", reword: "rejected" };

export class PhraseList {
  current = null;

  constructor(element, onChange) {
    Object.assign(this, { element, onChange });
  }

  get rows() {
    return [...this.element.children];
  }

  rowOf(phrase) {
    return this.rows.find((row) => row.dataset.phrase === phrase);
  }

  count(verdict) {
    return this.rows.filter((row) => row.dataset.verdict === verdict).length;
  }

  moveTo(row) {
    this.current?.removeAttribute("aria-current");
    this.current?.setAttribute("tabindex", -1);
    this.current = row ?? null;
    row?.setAttribute("aria-current", "true");
    row?.setAttribute("tabindex", 0);
  }

  neighbour(step) {
    const rows = this.rows;
    return rows[rows.indexOf(this.current) + step] ?? this.current;
  }

  // Rows are updated where they are, never replaced, so focus, scrolling and clicks survive.
  update(fresh) {
    const place = this.rows.indexOf(this.current);
    const old = new Map(this.rows.map((row) => [row.dataset.phrase, row]));
    const rows = [...fresh.children].map((row) => {
      const kept = old.get(row.dataset.phrase);
      old.delete(row.dataset.phrase);
      if (!kept) return row;
      Object.assign(kept.dataset, row.dataset);
      kept.querySelector(".notes").replaceChildren(...row.querySelector(".notes").childNodes);
      return kept;
    });
    const hadFocus = this.element.contains(document.activeElement);
    const gone = [...old.values()].filter((row) => !row.matches(".awaited"));
    gone.forEach((row) => row.remove());
    const awaited = [...old.values()].filter((row) => row.isConnected);
    [...awaited, ...rows].forEach((row, i) => {
      if (this.element.children[i] !== row) this.element.insertBefore(row, this.element.children[i]);
    });
    if (!this.current?.isConnected) this.moveTo(this.rows[Math.max(place, 0)] ?? this.rows.at(-1));
    if (hadFocus && !this.element.contains(document.activeElement)) this.current?.focus({ preventScroll: true });
    gone.forEach((row) => this.onChange(row.dataset.phrase));
  }

  // Rows for typed phrases that are still on their way must outlast an answer that lacks them.
  expect(commands) {
    const typed = new Set(commands.map(typedPhrase));
    for (const row of this.rows) row.classList.toggle("awaited", typed.has(row.dataset.phrase));
  }

  overlay(commands) {
    const undone = new Set(commands.filter(({ kind }) => kind === "undo").map(({ other }) => other));
    const unsaved = new Map();
    for (const command of commands.filter(({ id, kind }) => VERDICTS[kind] && !undone.has(id))) {
      const typed = typedPhrase(command);
      if (typed && !this.rowOf(typed)) this.element.prepend(newRow(typed));
      unsaved.set(command.phrase, VERDICTS[command.kind]);
      if (command.other) unsaved.set(command.other, "accepted");
    }
    for (const row of this.rows) {
      const { phrase, saved } = row.dataset;
      row.classList.toggle("unsaved", unsaved.has(phrase));
      this.#show(row, unsaved.get(phrase) ?? saved);
    }
    if (!this.current) this.moveTo(this.rows.find((row) => !row.dataset.verdict) ?? this.rows[0]);
  }

  #show(row, verdict) {
    if (row.dataset.verdict === verdict) return;
    row.dataset.verdict = verdict;
    for (const button of row.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", VERDICTS[button.dataset.do] === verdict);
    }
    this.onChange(row.dataset.phrase);
  }
}

// A selection has none: its wording is not known until the server has snapped it.
function typedPhrase({ kind, phrase, other, before }) {
  return kind === "reword" ? other : kind === "add" && before === undefined ? phrase : null;
}

function newRow(phrase) {
  const row = document.getElementById("new-row").content.firstElementChild.cloneNode(true);
  row.dataset.phrase = row.querySelector(".phrase").textContent = phrase;
  row.querySelectorAll("button").forEach((button) => (button.ariaLabel += phrase));
  return row;
}
