// The workbench's keys, for a curator's rulings.

const rows = () => [...document.querySelectorAll("#disputes form")];
const here = () => document.activeElement.closest("#disputes form");

function move(step) {
  const all = rows();
  all[here() ? all.indexOf(here()) + step : 0]?.querySelector("button").focus();
}

function rule(verdict) {
  if (!here()) move(0);
  // Pressing a pressed button would take the ruling back.
  here()?.querySelector(`[id^=${verdict}-][aria-pressed=false]`)?.click();
  move(1);
}

function finish() {
  if (document.querySelector("#disputes .htmx-request")) setTimeout(finish, 50);
  else document.getElementById("next-item").click();
}

const KEYS = { j: () => move(1), k: () => move(-1), a: () => rule("keep"), r: () => rule("drop"), f: finish };

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea")) return;
  event.preventDefault();
  if (!event.repeat || action !== finish) action();
});
