const form = document.getElementById("expert-search");

// Enter searches, as in any search box. Pasted text keeps its lines, and Shift-Enter adds one.
form.q.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

// A job that ends reloads the page, which must not throw away a text that is being written.
document.getElementById("preparation")?.addEventListener("htmx:beforeRequest", (event) => {
  if ([form.q, form.without].some((field) => field.value !== field.defaultValue)) event.preventDefault();
});
