// Saying what is saved, what is not, and why.

const byId = (id) => document.getElementById(id);

export function hint(message) {
  byId("hint").textContent = message;
  byId("hint").hidden = !message;
}

function cause({ status, message }) {
  if (status === 400) return message;
  if (status === 401) return "You are no longer signed in.";
  if (status === 403) return "The server says that you may not do this.";
  if (status === 404) return "This item is gone, or you are no longer on the team.";
  return status ? `The server failed (error ${status}). Trying again.` : "The server cannot be reached. Trying again.";
}

export function showSaving({ pending, failure }, isBehind) {
  const saving = byId("saving");
  const state = failure ? "Not saved" : pending.length ? "Saving…" : isBehind ? "Changed in another tab" : "Saved";
  if (saving.textContent !== state) saving.textContent = state;
  saving.classList.toggle("failed", Boolean(failure));
  const trouble = byId("trouble");
  trouble.hidden = !failure;
  if (!failure) return;
  const kept = pending.length === 1 ? "1 change is" : `${pending.length} changes are`;
  trouble.querySelector("span").textContent = `${cause(failure)} ${kept} kept in this browser.`;
  trouble.querySelector("a").hidden = ![401, 403].includes(failure.status);
}
