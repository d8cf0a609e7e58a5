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

dialog.addEventListener("load", ({ target }) => uncover(target.contentDocument), { capture: true });

// No script of a stored page runs, so its consent dialog would lie over the value for good.
function uncover(page) {
  const mark = page?.querySelector("[data-gid-mark]");
  if (!mark) return;
  mark.scrollIntoView({ block: "center", inline: "nearest" });
  const box = mark.getBoundingClientRect();
  for (const element of page.elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2)) {
    for (let layer = element; layer && !layer.contains(mark); layer = layer.parentElement) {
      if (page.defaultView.getComputedStyle(layer).position === "fixed") layer.style.setProperty("display", "none", "important");
    }
  }
}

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
