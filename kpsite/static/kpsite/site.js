// What every page needs: the CSRF token for htmx, visible errors, and copy buttons.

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
