// Commands on their way to the server: kept in the browser until it has answered, and sent in order.
// Each has an id by which the server knows a repeat, so sending again is always safe.

const BATCH = 100;
const LONGEST_WAIT = 4000;

// crypto.randomUUID needs HTTPS, which a site on a local network may not have.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (number) => number.toString(36)).join("");

const prefixFor = (user) => `kpsite:outbox:${user}:`;

// One storage entry a command, so that two tabs never write over each other's.
function storedEntries(user) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefixFor(user)))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((a, b) => a.order - b.order);
}

export class Outbox {
  #source = document.createElement("div");
  #sending = false;
  #wait = 0;
  #timer;
  #order = 0;
  failure = null;

  constructor(url, user, { onAnswer = () => {}, onChange = () => {} } = {}) {
    Object.assign(this, { url, user, onAnswer, onChange });
    this.pending = storedEntries(user)
      .filter((entry) => entry.url === url)
      .map((entry) => entry.command);
    this.#source.hidden = true;
    this.#source.setAttribute("hx-request", '{"timeout": 20000}');
    // The workbench says more about a lost connection than the site's toast would.
    this.#source.addEventListener("htmx:sendError", (event) => event.stopPropagation());
    document.body.append(this.#source);
    for (const event of ["online", "focus"]) addEventListener(event, () => this.send());
  }

  // Another tab's commands join this queue, so that none is left behind or overtaken. Those of
  // another browser show in the answer to an empty batch, which is sent when the reader comes back.
  followOtherTabs() {
    addEventListener("storage", ({ key, newValue }) => {
      const entry = key?.startsWith(prefixFor(this.user)) && JSON.parse(newValue);
      if (entry?.url !== this.url || this.pending.some(({ id }) => id === entry.command.id)) return;
      this.pending.push(entry.command);
      this.send();
      this.onChange();
    });
    const catchUp = () => document.hidden || this.send({ evenIfEmpty: true });
    addEventListener("focus", catchUp);
    document.addEventListener("visibilitychange", catchUp);
  }

  // What was left unsent on other items, when a tab was closed too early.
  static sendLeftovers(user, exceptUrl, onAnswer) {
    for (const url of new Set(storedEntries(user).map((entry) => entry.url))) {
      if (url !== exceptUrl) new Outbox(url, user, { onAnswer }).send();
    }
  }

  add(command) {
    this.pending.push(command);
    this.send();
    this.onChange();
    this.#order = Math.max(this.#order + 0.01, Date.now());
    const entry = { url: this.url, order: this.#order, command };
    localStorage.setItem(prefixFor(this.user) + command.id, JSON.stringify(entry));
  }

  async send({ evenIfEmpty = false } = {}) {
    if (this.#sending || !(this.pending.length || evenIfEmpty)) return;
    clearTimeout(this.#timer);
    this.#sending = true;
    const batch = this.pending.slice(0, BATCH);
    const { status, responseText } = await this.#post(batch);
    this.#sending = false;
    if (status === 200) {
      this.pending.splice(0, batch.length);
      for (const { id } of batch) localStorage.removeItem(prefixFor(this.user) + id);
      this.failure = null;
      this.#wait = 0;
      this.onAnswer(responseText, batch);
      this.send();
    } else if (!batch.length) {
      this.send();
    } else {
      this.failure = { status, message: responseText };
      this.#wait = Math.min(2 * this.#wait || 250, LONGEST_WAIT);
      const isRefusal = status === 400 || status === 404;
      if (!isRefusal) this.#timer = setTimeout(() => this.send(), this.#wait);
    }
    this.onChange();
  }

  async #post(commands) {
    let answer = { status: 0 };
    const values = { user: this.user, commands: JSON.stringify(commands) };
    const handler = (_, { xhr }) => (answer = xhr);
    await htmx.ajax("POST", this.url, { source: this.#source, values, handler }).catch(() => {});
    // A proxy's sign-in page also comes with 200.
    return answer.status === 200 && !answer.responseText.includes('id="phrases"') ? { status: 0 } : answer;
  }
}
