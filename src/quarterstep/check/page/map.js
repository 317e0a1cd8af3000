// The area from above: the view, the storey that it shows, and the drawing.

const LEAST_VIEW = 1600; // Units across the map when a small finding is picked.
const LEAST_SHAPE = 12; // Pixels.
const MOST_SCALE = 60;
const STEP_UP = 80; // A floor that is further than this above a finding is another storey.
const BESIDE = 2; // A storey above may have a crack at the same place, so it is also looked for this far aside.
const HEADROOM = 500;

const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const view = { x: 0, z: 0, scale: 1, width: 0, height: 0, cut: 0, chosenCut: Infinity };

function triangle(area, index) {
  return [0, 3, 6].map(start => area.corners.slice(9 * index + start, 9 * index + start + 3));
}

/** The floors and walls from the lowest up, each with its colour, and the box of all but the pits. */
function shapesOf(area) {
  const list = [], low = [...area.start].map(Math.floor), high = [...area.start].map(Math.ceil);
  [...area.looks].forEach((look, index) => {
    if (look === "-") return;
    const corners = triangle(area, index), heights = corners.map(corner => corner[1]);
    const y = look === "w" ? Math.max(...heights) : (heights[0] + heights[1] + heights[2]) / 3;
    list.push({ look, corners, y, bottom: Math.min(...heights), top: Math.max(...heights) });
    for (const corner of look === "p" ? [] : corners) {
      corner.forEach((value, axis) => {
        low[axis] = Math.min(low[axis], value);
        high[axis] = Math.max(high[axis], value);
      });
    }
  });
  list.sort((a, b) => a.y - b.y || (a.look === "w") - (b.look === "w"));
  const floors = list.filter(shape => shape.look !== "w" && shape.look !== "p");
  const bottom = floors[0]?.y, range = floors.at(-1)?.y - bottom || 1;
  for (const shape of list) shape.color = colorOf(shape, (shape.y - bottom) / range);
  return { list, low, high };
}

function colorOf({ look, corners: [a, b, c] }, height) {
  if (look === "p") return "#151b26";
  if (look === "w") return "#0b0f15";
  const u = b.map((value, axis) => value - a[axis]), v = c.map((value, axis) => value - a[axis]);
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const sun = (-0.45 * normal[0] + 0.8 * normal[1] - 0.4 * normal[2]) / Math.hypot(...normal);
  const [hue, saturation] = { l: [12, 38], o: [38, 22], f: [212 - 52 * height, 24] }[look];
  return `hsl(${hue} ${saturation}% ${17 + 26 * height + 13 * sun}%)`;
}

/** The height of a triangle over or under a point; NaN if it is not there. */
function heightAt([a, b, c], [x, , z]) {
  const side = (p, q) => (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
  const weights = [side(b, c), side(c, a), side(a, b)];
  const total = weights[0] + weights[1] + weights[2];
  return weights.every(weight => weight * total >= 0) ? (weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1]) / total : NaN;
}

/** Set "Floors up to" as the reader chose it, unless the picked finding would then be cut away or covered. */
function fitCut() {
  const { low, high, list } = state.area.shapes;
  let cut = Math.min(view.chosenCut, high[1]);
  if (state.picked?.placed) {
    const [x, y, z] = state.picked.position, floors = list.filter(shape => shape.look !== "w" && shape.top > y + STEP_UP);
    const spots = [[0, 0], [-BESIDE, -BESIDE], [BESIDE, BESIDE]].map(([across, down]) => [x + across, y, z + down]);
    const heights = spots.map(spot => floors.map(shape => heightAt(shape.corners, spot))).flat();
    const cover = Math.min(...heights.filter(height => height > y + STEP_UP));
    if (cut < y || cut >= cover) cut = cover < Infinity ? Math.min((y + cover) / 2, y + HEADROOM) : Math.max(high[1], y);
  }
  view.cut = Math.ceil(cut);
  Object.assign(byId("cut"), { min: Math.min(low[1], view.cut), max: Math.max(high[1], view.cut), value: view.cut });
}

/** The part of a polygon that is no higher than the cut. */
function belowCut(corners) {
  return corners.flatMap((corner, index) => {
    const before = corners.at(index - 1), share = (view.cut - before[1]) / (corner[1] - before[1]);
    const crossing = share > 0 && share < 1 ? [before.map((value, axis) => value + share * (corner[axis] - value))] : [];
    return corner[1] <= view.cut ? [...crossing, corner] : crossing;
  });
}

const onScreen = ([x, , z]) => [view.width / 2 + (x - view.x) * view.scale, view.height / 2 + (z - view.z) * view.scale];

function inWorld({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [view.x + (clientX - box.left - box.width / 2) / view.scale, view.z + (clientY - box.top - box.height / 2) / view.scale];
}

const boxOf = points => [Math.min, Math.max].map(end => [0, 1, 2].map(axis => end(...points.map(point => point[axis]))));

function frame(low, high, margin, leastView = LEAST_VIEW) {
  const [width, depth] = [0, 2].map(axis => Math.max((high[axis] - low[axis]) * margin, leastView));
  view.x = (low[0] + high[0]) / 2;
  view.z = (low[2] + high[2]) / 2;
  view.scale = clamp(Math.min(canvas.clientWidth / width, canvas.clientHeight / depth), 1e-6, MOST_SCALE);
}

/** The point (x, z) stays where it is on the screen. */
function zoom(factor, [x, z]) {
  factor = clamp(view.scale * factor, 1e-6, MOST_SCALE) / view.scale;
  Object.assign(view, { x: x + (view.x - x) / factor, z: z + (view.z - z) / factor, scale: view.scale * factor });
}

function outline(corners, fill, stroke, width) {
  const points = corners.map(onScreen);
  const isOff = (axis, size) => points.every(point => point[axis] < 0) || points.every(point => point[axis] > size);
  if (isOff(0, view.width) || isOff(1, view.height)) return;
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.closePath();
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
  pen.fill();
  pen.stroke();
}

function dashed(corners, fill, stroke) {
  pen.setLineDash([5, 4]);
  outline(corners, fill, stroke, 1);
  pen.setLineDash([]);
}

function dot(point, radius, color) {
  pen.beginPath();
  pen.arc(...onScreen(point), radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

function drawScenery() {
  const { area } = state;
  for (const { look, corners, color, bottom, top } of area.shapes.list) {
    if (bottom > view.cut) continue;
    outline(top > view.cut ? belowCut(corners) : corners, color, look === "w" ? color : "#ffffff12", look === "w" ? 1.3 : 0.7);
  }
  if (area.bounds) {
    dashed([[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([x, z]) => [x * area.bounds, 0, z * area.bounds]), "transparent", "#97a5b866");
  }
  dot(area.start, 4, "#fff");
  pen.font = "12px system-ui, sans-serif";
  pen.fillText("start", ...onScreen(area.start).map((value, axis) => value + [8, 4][axis]));
}

/** Whether a finding is on the screen, and large enough there to be more than a dot. */
function showsItsShape({ low, high }) {
  const [left, top] = onScreen(low), [right, bottom] = onScreen(high);
  return right >= 0 && bottom >= 0 && left <= view.width && top <= view.height && Math.hypot(right - left, bottom - top) >= LEAST_SHAPE;
}

function drawFindings(findings) {
  const { picked } = state;
  if (picked) {
    const color = report.colors[picked.kind];
    for (const surface of picked.surfaces) outline(triangle(state.area, surface), `${color}24`, `${color}99`, 1);
    for (const corners of picked.drawn) dashed(corners, `${color}18`, `${color}99`);
  }
  for (const finding of findings) {
    const color = report.colors[finding.kind];
    dot(finding.position, finding === picked ? 3.2 : 2.2, color);
    if (finding !== picked && !showsItsShape(finding)) continue;
    pen.fillStyle = `${color}${finding === picked ? "ff" : "b0"}`;
    for (const [first, last, z] of finding.hatching) {
      pen.fillRect(...onScreen([first - 0.5, 0, z]), Math.max((last + 1 - first) * view.scale, 1.5), 1);
    }
    for (const mark of finding.hatching.length ? [] : finding.marks) dot(mark, finding === picked ? 2.2 : 1.4, color);
  }
}

function showRuler() {
  const tenth = 10 ** Math.floor(Math.log10(120 / view.scale));
  const units = tenth * [5, 2, 1].find(times => times * tenth * view.scale <= 120.001);
  byId("ruler").style.width = `${units * view.scale}px`;
  byId("ruler").textContent = units.toLocaleString("en");
}

function draw() {
  view.width = canvas.clientWidth;
  view.height = canvas.clientHeight;
  canvas.width = view.width * devicePixelRatio;
  canvas.height = view.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const findings = shown().filter(finding => finding.placed);
  drawScenery();
  drawFindings(findings);
  showPins(findings);
  showRuler();
  byId("cut-height").value = view.cut;
}

let nextFrame = 0;

/** For a drag or a wheel, whose events can come faster than frames. */
function drawSoon() {
  cancelAnimationFrame(nextFrame);
  nextFrame = requestAnimationFrame(draw);
}
