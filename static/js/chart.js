// The value nearest to the pointer, or the one reached by the arrow keys. The server has drawn the lines.

const chart = document.querySelector(".chart");
if (chart) enliven(chart);

function enliven(chart) {
  const [plot, pointer] = [".plot", ".pointer"].map((selector) => chart.querySelector(selector));
  const strokes = [...plot.querySelectorAll("g")];
  const names = [...chart.querySelectorAll(".legend button")];
  const [x, y] = [chart.dataset.times, chart.dataset.values].map(share);
  const lines = JSON.parse(document.getElementById("points").textContent).map((points) =>
    points.filter(([, value]) => value !== null).map(([time, value]) => ({ time, value, x: x(time), y: 1 - y(value) })),
  );
  const { zone, unit } = chart.dataset;
  const language = document.documentElement.lang;
  const times = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: zone ? "short" : undefined, timeZone: zone || "UTC" });
  const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 20 });
  let at = { line: 0, place: Infinity };

  const light = (line) => strokes.forEach((stroke, number) => stroke.classList.toggle("lit", number === line));

  function show(line, place) {
    at = { line: clamp(line, lines) };
    at.place = clamp(place, lines[at.line]);
    const point = lines[at.line][at.place];
    light(at.line);
    pointer.hidden = !point;
    if (!point) return;
    Object.assign(pointer.style, { left: `${100 * point.x}%`, top: `${100 * point.y}%`, color: strokes[at.line].style.stroke });
    pointer.classList.toggle("flipped", point.x > 0.5);
    const texts = [names[at.line].title, `${numbers.format(point.value)} ${unit}`, times.format(point.time)];
    texts.forEach((text, number) => (pointer.firstChild.children[number].textContent = text));
  }

  function hide() {
    pointer.hidden = true;
    light(null);
  }

  function showNearest({ clientX, clientY }) {
    const box = plot.getBoundingClientRect();
    let best = { distance: Infinity };
    lines.forEach((points, line) =>
      points.forEach((point, place) => {
        const distance = Math.hypot(box.left + point.x * box.width - clientX, box.top + point.y * box.height - clientY);
        if (distance < best.distance) best = { distance, line, place };
      }),
    );
    show(best.line, best.place);
  }

  plot.addEventListener("pointermove", showNearest);
  plot.addEventListener("click", showNearest);
  plot.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!move) return;
    event.preventDefault();
    show(at.line + move[0], at.place + move[1]);
  });
  names.forEach((name, line) => {
    for (const type of ["pointerenter", "focus"]) name.addEventListener(type, () => show(line, Infinity));
  });
  for (const element of [plot, ...names]) {
    for (const type of ["mouseleave", "blur"]) element.addEventListener(type, hide);
  }
}

function share(range) {
  const [low, high] = range.split(" ").map(Number);
  return (value) => (low === high ? 0.5 : (value - low) / (high - low));
}

function clamp(place, list) {
  return Math.max(0, Math.min(place, list.length - 1));
}
