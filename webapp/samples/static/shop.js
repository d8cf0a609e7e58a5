const images = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) target.src = target.dataset.src;
});
const watchImages = () => document.querySelectorAll("img.lazy").forEach((image) => images.observe(image));
watchImages();

document.querySelector(".load-more")?.addEventListener("click", async ({ target: button }) => {
  button.disabled = true;
  const answer = await fetch(`more?page=${++button.dataset.page}`);
  document.querySelector(".catalog").insertAdjacentHTML("beforeend", await answer.text());
  watchImages();
  button.disabled = false;
  if (button.dataset.page === button.dataset.last) button.remove();
});
