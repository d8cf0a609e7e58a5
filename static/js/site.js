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

// Not navigator.clipboard, which a Gid that is served over plain HTTP in an office does not have.
on("click", "[data-copy]", (button) => {
  const put = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", button.dataset.copy);
    button.textContent = document.body.dataset.copied;
  };
  document.addEventListener("copy", put);
  document.execCommand("copy");
  document.removeEventListener("copy", put);
});

on("htmx:afterSettle", "[data-copy-when-made]", (made) => made.querySelector("[data-copy]")?.click());

// On a touch screen the focus would bring up a keyboard over the menu.
on("click", "details.menu:not([open]) > summary", (summary) => {
  const field = summary.parentElement.querySelector("[data-focus-on-open]");
  if (field && matchMedia("not (pointer: coarse)").matches) setTimeout(() => field.focus());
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
