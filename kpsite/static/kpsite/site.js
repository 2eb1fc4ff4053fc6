// What every page needs: the CSRF token for htmx, visible errors, refused forms, and copy buttons.

// Read at each use, since signing in again in another tab replaces it.
export const csrfToken = () => document.cookie.match(/(?:^|; )kpsite_csrf=([^;]+)/)?.[1] ?? "";

let toastTimer;

export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 6000);
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(isPlain ? xhr.responseText : `That did not work (error ${xhr.status}).`);
});

document.addEventListener("htmx:sendError", () => toast("The server cannot be reached."));

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.querySelector(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard only on HTTPS and localhost.
  await navigator.clipboard?.writeText(field.value);
  toast(navigator.clipboard ? "Copied." : "Selected. Press Ctrl-C to copy it.");
});

// Of several forms with one address, the one that was sent has the same hidden values.
function wasSent(form, { path, method, values }) {
  const action = new URL(form.getAttribute("action") ?? "", location.href);
  if (action.pathname !== path || (form.getAttribute("method") ?? "get") !== method) return false;
  const fields = [...form.elements].filter(({ name }) => name in values);
  const hidden = fields.filter(({ type }) => type === "hidden");
  return fields.length > hidden.length && hidden.every(({ name, value }) => values[name].includes(value));
}

function fillIn(form, values) {
  for (const field of form.elements) {
    const sent = values[field.name] ?? [];
    if (["checkbox", "radio"].includes(field.type)) field.checked = sent.includes(field.value);
    else if (field.options) {
      const chosen = [...field.options].filter(({ value }) => sent.includes(value));
      if (chosen.length) for (const option of field.options) option.selected = chosen.includes(option);
    } else if (sent.length && field.matches("textarea, input:not([type=hidden], [type=file])")) {
      field.value = sent.shift();
    }
  }
  form.closest("details")?.setAttribute("open", "");
}

const refusal = document.getElementById("refusal");
if (refusal) {
  // The page came in answer to another address. With its own, a reload repeats nothing.
  history.replaceState(null, "", refusal.dataset.address);
  const sent = JSON.parse(document.getElementById("refused-form").textContent);
  const form = [...document.forms].find((each) => wasSent(each, sent));
  if (form) fillIn(form, sent.values);
}

// A double click would do a thing twice, such as making two invitations.
const DOUBLE_CLICK_MS = 1000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const { target: form, timeStamp } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (timeStamp - sentAt.get(form) < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(form, timeStamp);
});
