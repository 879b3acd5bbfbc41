// Ties the slider to the map and the charts.

const run = JSON.parse(document.getElementById("data").textContent);
const [canvas, slider, play, readout, charts, choice, caption] = [
  "map", "slider", "play", "readout", "charts", "overlay", "caption",
].map((id) => document.getElementById(id));
const overlayNames = new Set(run.frames.flatMap((frame) => Object.keys(frame.overlays)));
choice.append(...[...overlayNames, "The map alone"].map((name) => new Option(name)));
if (!overlayNames.size) choice.parentElement.remove();
const worldImage = await loadPicture(run.world);
const cursors = [
  {
    title: "Completeness",
    series: (run.truePath.length ? ["completeness", "estimated"] : ["estimated"]).map((key) => (frame) => 100 * frame[key]),
    describe: (first, estimate) =>
      `${first.toFixed(1)}%, estimated${estimate === undefined ? "" : ` ${estimate.toFixed(1)}% (dashed)`}`,
    range: [0, 100],
  },
  {
    title: "Map entropy",
    series: [(frame) => (run.mapCells - frame.information) / 1000],
    describe: (kilobits) => `${kilobits.toFixed(1)} kbit`,
  },
  {
    title: "D-optimality",
    series: [(frame) => frame.dOpt],
    describe: (value) => value.toExponential(1),
    isLogarithmic: true,
  },
].map((chart) => addChart(charts, run, chart));

async function show() {
  const index = slider.valueAsNumber;
  const frame = run.frames[index];
  const mapImage = await loadPicture(frame.map);
  const overlay = frame.overlays[choice.value];
  if (overlay) overlay.image ??= await loadPicture(overlay);
  if (index !== slider.valueAsNumber) return;
  drawMap(canvas, run, frame, worldImage, mapImage, overlay);
  caption.value = overlay ? `At the last decision. ${overlay.caption}.` : "";
  for (const moveTo of cursors) moveTo(frame);
  readout.value = `${frame.time.toFixed(0)} s · ${frame.path.toFixed(1)} m · ${frame.loops} closures`;
  canvas.dataset.frame = index;
}

let timer = null;

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

play.addEventListener("click", () => {
  if (timer !== null) return pause();
  if (slider.value === slider.max) slider.value = 0;
  play.textContent = "Pause";
  timer = setInterval(() => {
    slider.stepUp();
    show();
    if (slider.value === slider.max) pause();
  }, 100);
});
slider.addEventListener("input", show);
choice.addEventListener("input", show);
window.addEventListener("resize", show);

const factor = ellipseMagnification(run);
document.getElementById("ellipse-label").textContent = `Position covariance, 3σ${factor > 1 ? `, drawn ${factor}× larger` : ""}`;
slider.max = run.frames.length - 1;
slider.value = slider.max;
await show();
