// What the server knows of each phrase: where it is, its sentences, and how many peers use it.

const PHRASES_A_REQUEST = 10;
const byId = (id) => document.getElementById(id);

export class Evidence {
  #known = new Map();
  #asked = new Set();

  constructor(url, onArrival) {
    Object.assign(this, { url, onArrival });
  }

  of(phrase) {
    return this.#known.get(phrase);
  }

  add(found) {
    for (const each of found) this.#known.set(each.phrase, each);
    this.onArrival(found);
  }

  // Null if the server cannot be reached. Nothing is lost by that, and the caller asks again later.
  lookUp = async (phrases) => {
    const query = new URLSearchParams(phrases.map((phrase) => ["phrase", phrase]));
    const answer = await fetch(`${this.url}?${query}`, { headers: { "HX-Request": "true" } }).catch(() => null);
    return answer?.ok ? answer.json().catch(() => null) : null;
  };

  async fetchMissing(phrases) {
    const missing = phrases.filter((phrase) => !this.#known.has(phrase) && !this.#asked.has(phrase));
    missing.forEach((phrase) => this.#asked.add(phrase));
    while (missing.length) {
      const some = missing.splice(0, PHRASES_A_REQUEST);
      const answer = await this.lookUp(some);
      some.forEach((phrase) => this.#asked.delete(phrase));
      if (answer) this.add(answer.evidence);
    }
  }

  label(row) {
    const { count, peers } = this.of(row.dataset.phrase) ?? {};
    const use = row.querySelector(".use");
    const parts = [count === 0 && "not in the text", peers && `${peers[0]} of ${peers[1]} peers`];
    use.textContent = parts.filter(Boolean).join(" · ");
    use.classList.toggle("absent", count === 0);
  }

  show(phrase, occurrence) {
    const { count, sentences = [] } = this.of(phrase) ?? {};
    byId("place").textContent = count ? `${occurrence + 1} of ${count.toLocaleString("en")}` : count === 0 ? "Not in the text" : "";
    byId("sentences").replaceChildren(
      ...sentences.map(([before, match, after]) => {
        const sentence = document.createElement("p");
        sentence.append(before, Object.assign(document.createElement("mark"), { textContent: match }), after);
        return sentence;
      }),
    );
  }
}
