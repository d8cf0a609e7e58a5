// When the workers are done the screen reloads, unless that would take something from under the user's hands.

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id !== "catching-up") return;
  const isBusy = scrollY > 0 || document.querySelector("details.menu[open], input:focus, #graph .current");
  if (isBusy) detail.parameters.busy = "1";
});
