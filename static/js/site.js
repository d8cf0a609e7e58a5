// Small behaviours that any screen asks for with a data attribute.

const on = (type, selector, act) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  });

for (const input of document.querySelectorAll("[data-time-zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

on("change", "[data-submit-on-change]", (input) => input.form.requestSubmit());

on("keydown", "[data-submit-on-enter]", (box, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
});

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

on("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = document.body.dataset.copied;
});

const openMenus = () => document.querySelectorAll("details.menu[open]");
document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.contains(event.target);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A refresh of a live list must not close the menu that the user has just opened in it, or take what they type.
on("htmx:beforeSwap", "[data-live]", (list, event) => {
  const isRefresh = event.detail.requestConfig.elt === list;
  if (isRefresh && list.querySelector("details.menu[open], .inline-edit:focus")) event.detail.shouldSwap = false;
});

const trouble = document.getElementById("trouble");
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const wasAborted = detail.xhr.status === 0 && !detail.error;
  if (!wasAborted) trouble.hidden = detail.successful === true;
});

document.addEventListener("tasks-finished", () => {
  if (document.querySelector("[data-reload-when-done]")) location.reload();
});
