const app = document.getElementById("app");
const now = await (await fetch(`/api/now/${app.dataset.station}`)).json();
const degrees = (value) => `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value)} °C`;
const gauges = {
  "Температура воздуха": degrees(now.temperature),
  "Ощущается как": degrees(now.feels_like),
  "Атмосферное давление": `${now.pressure} гПа`,
  "Влажность": `${now.humidity} %`,
  "Скорость ветра": `${now.wind.toFixed(1).replace(".", ",")} м/с`,
  "Видимость": `${now.visibility} км`,
};
const gauge = ([name, value]) =>
  `<div class="gauge"><div class="gauge-name">${name}</div><div class="gauge-value">${value}</div></div>`;
app.innerHTML = `
  <div class="summary">
    <img src="/static/sky-${now.icon}.svg" alt="" width="84" height="84">
    <div><div class="condition">${now.sky}</div><div class="stamp">Время наблюдения: <span>${now.observed_at}</span></div></div>
  </div>
  <div class="gauges">${Object.entries(gauges).map(gauge).join("")}</div>`;
