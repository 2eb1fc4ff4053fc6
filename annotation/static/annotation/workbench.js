// The workbench's keys and clicks.

import { Bench } from "./bench.js";
import { Judging } from "./judging.js";

const KEYS = {
  j: "down", k: "up", l: "later", h: "earlier", "?": "help", b: "back", Escape: "cancel",
  a: "accept", r: "reject", e: "reword", n: "add", v: "join", x: "separate", u: "undo",
  f: "finish", s: "skip", c: "flag", m: "more",
};
// While the text has the focus, the arrows scroll it.
const ARROWS = { ArrowDown: "down", ArrowUp: "up", ArrowRight: "later", ArrowLeft: "earlier" };
const byId = (id) => document.getElementById(id);

function start(panel) {
  const bench = new Bench(panel);
  const judging = panel.dataset.act ? new Judging(bench, panel.dataset) : null;
  const moves = {
    down: () => bench.move(1),
    up: () => bench.move(-1),
    later: () => bench.moveInText(1),
    earlier: () => bench.moveInText(-1),
    help: () => byId("help").showModal(),
    back: () => byId("back")?.click(),
  };

  // A key works only where the page has its button: solo review has no "skip".
  function perform(name) {
    if (name in moves) moves[name]();
    else if (!judging?.isLeaving && (name === "cancel" || document.querySelector(`[data-do=${name}]`))) judging?.[name]();
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, textarea, dialog[open]")) return;
    const name = KEYS[key] ?? KEYS[key.toLowerCase()] ?? (target.closest("#phrases") && ARROWS[key]);
    if (!name || (event.repeat && ["finish", "skip"].includes(name))) return;
    event.preventDefault();
    perform(name);
  });

  document.addEventListener("click", ({ target }) => {
    const [row, button] = [target.closest("#phrases li"), target.closest("[data-do]")];
    if (row) bench.goTo(row);
    if (button) perform(button.dataset.do);
    const marked = getSelection().isCollapsed && bench.text.phraseAt(target);
    if (marked) bench.goTo(bench.list.rowOf(marked), { revealText: false });
  });
}

if (byId("panel")) start(byId("panel"));
// The browser's back button may bring back a page from before the latest decisions.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
