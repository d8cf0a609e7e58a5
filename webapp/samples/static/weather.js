const consent = document.querySelector(".consent");
if (document.cookie.includes("consent=yes")) consent.remove();
consent.querySelector("button").onclick = () => {
  document.cookie = "consent=yes; path=/";
  consent.remove();
};
document.querySelector(".top__units").onclick = () => document.body.classList.toggle("fahrenheit");
