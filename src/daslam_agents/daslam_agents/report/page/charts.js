// Line charts against time, with a cursor that follows the replay.

const PLOT = { left: 44, right: 340, top: 16, bottom: 146 };

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

function ticksBetween(low, high, step) {
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1);
  return Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

function addSvg(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Returns a function that moves the cursor to a frame.
function addChart(parent, run, { title, series, describe, range, isLogarithmic }) {
  const figure = parent.appendChild(document.createElement("figure"));
  const caption = figure.appendChild(document.createElement("figcaption"));
  const reading = document.createElement("span");
  caption.append(`${title} `, reading);
  const svg = addSvg(figure, "svg", { viewBox: "0 0 356 168", role: "img", "aria-label": title });

  const lines = series.map((read) => run.frames.map((frame) => (isLogarithmic ? Math.log10(read(frame)) : read(frame))));
  const [low, high] = range ?? [Math.min(...lines.flat()), Math.max(...lines.flat())];
  const levels = ticksBetween(low, high, roundStep(Math.max((high - low) / 5, isLogarithmic ? 1 : 0.1)));
  const duration = Math.max(run.frames.at(-1).time, 1);
  const x = (time) => PLOT.left + ((PLOT.right - PLOT.left) * time) / duration;
  const y = (value) => PLOT.bottom + ((PLOT.top - PLOT.bottom) * (value - levels[0])) / (levels.at(-1) - levels[0]);
  const upright = (time) => ({ x1: x(time), x2: x(time), y1: PLOT.top, y2: PLOT.bottom });

  for (const level of levels) {
    addSvg(svg, "line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) });
    addSvg(svg, "text", { x: PLOT.left - 6, y: y(level) + 4, "text-anchor": "end" }, isLogarithmic ? `1e${level}` : level);
  }
  for (const time of ticksBetween(0, duration, roundStep(duration / 5)).filter((tick) => tick <= duration))
    addSvg(svg, "text", { x: x(time), y: PLOT.bottom + 16, "text-anchor": "middle" }, `${time} s`);
  if (run.handedOverAt !== null) {
    addSvg(svg, "line", { class: "hand-over", ...upright(run.handedOverAt) });
    addSvg(svg, "text", { x: x(run.handedOverAt), y: PLOT.top - 5, "text-anchor": "end" }, "hand-over");
  }
  for (const line of lines)
    addSvg(svg, "polyline", { points: line.map((value, i) => `${x(run.frames[i].time)},${y(value)}`).join(" ") });

  const cursor = addSvg(svg, "line", { class: "cursor", ...upright(0) });
  return (frame) => {
    cursor.setAttribute("transform", `translate(${x(frame.time) - x(0)})`);
    reading.textContent = describe(...series.map((read) => read(frame)));
  };
}
