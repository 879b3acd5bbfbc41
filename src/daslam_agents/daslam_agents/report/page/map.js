// Draws one frame of the replay. Past the transform, everything is in metres with y up.

async function loadPicture(picture) {
  const image = new Image();
  image.src = `data:image/png;base64,${picture.png}`;
  await image.decode();
  return image;
}

// Semi-axes at three sigma, and the major axis's angle.
function ellipseOf([[xx, xy], [, yy]]) {
  const mean = (xx + yy) / 2;
  const gap = Math.hypot((xx - yy) / 2, xy);
  return [3 * Math.sqrt(mean + gap), 3 * Math.sqrt(Math.max(mean - gap, 0)), Math.atan2(2 * xy, xx - yy) / 2];
}

// A good estimate's ellipse is smaller than the robot, so one factor enlarges it for the whole run.
function ellipseMagnification(run) {
  const largest = Math.max(...run.frames.map((frame) => ellipseOf(frame.covariance)[0]));
  const wanted = Math.max(...run.world.box.slice(2)) / 8 / largest;
  return [100, 50, 20, 10, 5, 2].find((factor) => factor <= wanted) ?? 1;
}

function drawMap(canvas, run, frame, worldImage, mapImage, overlay) {
  const density = window.devicePixelRatio;
  canvas.width = canvas.clientWidth * density;
  canvas.height = canvas.clientHeight * density;
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  const [left, bottom, width, height] = run.world.box;
  const scale = 0.94 * Math.min(canvas.width / width, canvas.height / height);
  const pixel = density / scale;
  const stroke = (points, name, thickness) => {
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.strokeStyle = colour(name);
    pen.lineWidth = thickness * pixel;
    pen.stroke();
  };

  const barMetres = roundStep(canvas.width / scale / 16);
  pen.fillStyle = colour("ink");
  pen.font = `${12 * density}px system-ui, sans-serif`;
  pen.fillText(`${barMetres} m`, 12 * density, canvas.height - 18 * density);
  pen.fillRect(12 * density, canvas.height - 14 * density, barMetres * scale, 2 * density);

  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(scale, -scale);
  pen.translate(-left - width / 2, -bottom - height / 2);
  pen.imageSmoothingEnabled = mapImage.width > frame.map.box[2] * scale / 2;
  pen.imageSmoothingQuality = "high";
  pen.lineJoin = pen.lineCap = "round";
  pen.globalAlpha = 0.15;
  pen.drawImage(worldImage, ...run.world.box);
  pen.globalAlpha = 1;
  pen.drawImage(mapImage, ...frame.map.box);
  pen.imageSmoothingEnabled = false;
  if (overlay) pen.drawImage(overlay.image, ...overlay.box);

  const rows = run.times.findLastIndex((time) => time <= frame.time + 0.01) + 1;
  const weight = Math.min(1, Math.max(0.55, scale / density / 40));
  stroke(run.truePath.slice(0, rows), "truth", 4.5 * weight);
  stroke(run.estimatedPath.slice(0, rows), "estimate", 1.6 * weight);
  for (const loop of run.loops.slice(0, frame.loops)) stroke(loop, "loop", 2 * weight);

  if (frame === run.frames.at(-1))
    for (const [i, place] of run.frontiersLeft.entries()) {
      pen.save();
      pen.translate(...place);
      pen.scale(1 / scale, -1 / scale);
      pen.fillStyle = colour("loop");
      pen.fillText(i + 1, -3 * density, 4 * density);
      pen.restore();
    }

  const [x, y, yaw] = frame.pose;
  const [major, minor, angle] = ellipseOf(frame.covariance);
  const factor = ellipseMagnification(run);
  pen.beginPath();
  pen.ellipse(x, y, major * factor, minor * factor, angle, 0, 2 * Math.PI);
  pen.fillStyle = `${colour("ellipse")}22`;
  pen.strokeStyle = colour("ellipse");
  pen.lineWidth = 2 * pixel;
  pen.fill();
  pen.stroke();

  const radius = Math.max(run.robotRadius, 4 * pixel);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour("ink");
  pen.fill();
  stroke([[x, y], [x + 2 * radius * Math.cos(yaw), y + 2 * radius * Math.sin(yaw)]], "ink", 2);
}
