// A value's origin opens in a dialog, and the address follows the filter so that it can be shared.

const dialog = document.getElementById("origin");

document.addEventListener("click", async (event) => {
  if (event.target === dialog && isOutside(event)) return dialog.close();
  const link = event.target.closest("a[data-origin]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await htmx.ajax("GET", link.href, { source: dialog, target: dialog, select: "#cell-origin" });
});

dialog.addEventListener("htmx:afterSwap", () => dialog.showModal());

function isOutside({ clientX, clientY }) {
  const box = dialog.getBoundingClientRect();
  return clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom;
}

const filters = document.getElementById("fact-filters");
filters?.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt !== filters) return;
  for (const [name, value] of [...detail.formData]) if (!value) detail.formData.delete(name);
});
filters?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.elt === filters && detail.successful) history.replaceState(null, "", detail.xhr.responseURL);
});
