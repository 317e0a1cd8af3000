"use strict";

const LEAST_VIEW = 1600; // Units across the map when a small finding is picked.
const MOST_SOURCES = 200;

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const COLORS = report.colors;
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const view = { x: 0, z: 0, scale: 1 };
const state = { area: null, picked: null, hiddenKinds: new Set(), notes: false };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // Strings become text, never markup.
  return made;
}

function toggle(label, pressed, action) {
  const button = element("button", "", label);
  button.setAttribute("aria-pressed", pressed);
  button.addEventListener("click", action);
  return button;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isNote = finding => finding.severity === "note";
const fails = finding => !isNote(finding) && !finding.known;
const inArea = area => report.findings.filter(finding => finding.area === area.area);
const listed = () => inArea(state.area).filter(finding => state.notes || !isNote(finding));
const shown = () => listed().filter(finding => !state.hiddenKinds.has(finding.kind));

// The list

function badge(tag, finding) {
  const made = element(tag, fails(finding) ? "badge" : "badge quiet", String(finding.number));
  made.style.setProperty("--kind", COLORS[finding.kind]);
  return made;
}

function details(finding) {
  const sources = element("ul", "sources");
  let lastFile = null;
  for (const { surface, file, line, object } of finding.sources.slice(0, MOST_SOURCES)) {
    if (file && file !== lastFile) sources.append(element("li", "", (lastFile = file)));
    sources.append(element("li", "", `${file ? `line ${line}: ` : ""}triangle ${surface}${object ? ` of ${object}` : ""}`));
  }
  if (finding.sources.length > MOST_SOURCES) sources.append(`and ${finding.sources.length - MOST_SOURCES} more`);
  return element("div", "details", element("p", "cause", finding.cause), element("p", "mend", finding.mend), sources);
}

function buildRow(finding) {
  const heading = element(
    "button", "heading", badge("span", finding), element("span", "kind", finding.kind),
    element("span", "status", finding.known ? "known error" : finding.severity),
    element("span", "place", finding.position.map(value => +value.toFixed(2)).join(", ")),
    element("span", "size", finding.size),
  );
  heading.addEventListener("click", () => pick(finding === state.picked ? null : finding, true));
  finding.row = element("li", fails(finding) ? "error" : "", heading);
  finding.row.style.setProperty("--kind", COLORS[finding.kind]);
  finding.pin = badge("button", finding);
  finding.pin.title = finding.kind;
  finding.pin.tabIndex = -1;
  finding.pin.addEventListener("click", () => pick(finding, false));
}

function showFilters() {
  const buttons = [...new Set(listed().map(finding => finding.kind))].map(kind => {
    const count = listed().filter(finding => finding.kind === kind).length;
    const button = toggle(`${kind} ${count}`, !state.hiddenKinds.has(kind), () => {
      if (!state.hiddenKinds.delete(kind)) state.hiddenKinds.add(kind);
      showList();
    });
    button.style.setProperty("--kind", COLORS[kind]);
    return button;
  });
  const notes = inArea(state.area).filter(isNote).length;
  const notesButton = toggle(`${state.notes ? "Hide" : "Show"} ${counted(notes, "note")}`, state.notes, () => {
    state.notes = !state.notes;
    showList();
  });
  byId("filters").replaceChildren(...buttons, ...(notes ? [notesButton] : []));
}

function showList() {
  showFilters();
  const findings = shown();
  byId("findings").replaceChildren(...findings.map(finding => finding.row));
  byId("pins").replaceChildren(...findings.map(finding => finding.pin).reverse());
  byId("nothing").hidden = findings.length > 0;
  byId("nothing").textContent = listed().length ? "The filters hide every finding." : "This area has no errors.";
  pick(findings.includes(state.picked) ? state.picked : null, false);
}

function pick(finding, approach) {
  for (const [each, on] of [[state.picked, false], [finding, true]]) {
    if (!each) continue;
    each.row.classList.toggle("picked", on);
    each.pin.classList.toggle("picked", on);
    each.row.replaceChildren(each.row.firstChild, ...(on ? [details(each)] : []));
  }
  state.picked = finding;
  finding?.row.scrollIntoView({ block: "nearest" });
  if (finding && approach) frame(finding.low, finding.high, 1.8);
  draw();
}

function showArea(area) {
  state.area = area;
  area.shapes ??= shapesOf(area);
  byId("rules").textContent = `Area ${area.area} · ${counted(area.triangles, "triangle")} · ${area.rules}`;
  const tabs = report.areas.map(each => {
    const errors = inArea(each).filter(fails).length;
    return toggle(`Area ${each.area}${errors ? ` (${errors})` : ""}`, each === area, () => showArea(each));
  });
  byId("areas").replaceChildren(...(tabs.length > 1 ? tabs : []));
  Object.assign(byId("cut"), { min: area.shapes.low[1], max: area.shapes.high[1], value: area.shapes.high[1] });
  frame(area.shapes.low, area.shapes.high, 1.16);
  showList();
}

// The map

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
    list.push({ look, corners, y, bottom: Math.min(...heights) });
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

const onScreen = ([x, , z]) =>
  [canvas.clientWidth / 2 + (x - view.x) * view.scale, canvas.clientHeight / 2 + (z - view.z) * view.scale];

function inWorld(event) {
  const box = canvas.getBoundingClientRect();
  return [
    view.x + (event.clientX - box.left - box.width / 2) / view.scale,
    view.z + (event.clientY - box.top - box.height / 2) / view.scale,
  ];
}

function frame(low, high, margin) {
  const [width, depth] = [0, 2].map(axis => Math.max((high[axis] - low[axis]) * margin, LEAST_VIEW));
  view.x = (low[0] + high[0]) / 2;
  view.z = (low[2] + high[2]) / 2;
  view.scale = Math.min(canvas.clientWidth / width, canvas.clientHeight / depth);
}

function zoom(factor, [x, z] = [view.x, view.z]) {
  factor = Math.min(Math.max(view.scale * factor, 1e-6), 60) / view.scale;
  Object.assign(view, { x: x + (view.x - x) / factor, z: z + (view.z - z) / factor, scale: view.scale * factor });
  draw();
}

function outline(corners, fill, stroke, width) {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...onScreen(corner));
  pen.closePath();
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
  pen.fill();
  pen.stroke();
}

function dot(point, radius, color) {
  pen.beginPath();
  pen.arc(...onScreen(point), radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

function drawScenery() {
  const { area } = state, cut = +byId("cut").value;
  for (const { look, corners, color, bottom } of area.shapes.list) {
    if (bottom <= cut) outline(corners, color, look === "w" ? color : "#ffffff12", look === "w" ? 1.3 : 0.7);
  }
  if (area.bounds) {
    pen.setLineDash([6, 6]);
    const square = [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([x, z]) => [x * area.bounds, 0, z * area.bounds]);
    outline(square, "transparent", "#97a5b866", 1);
    pen.setLineDash([]);
  }
  dot(area.start, 4, "#fff");
  pen.font = "12px system-ui, sans-serif";
  pen.fillText("start", ...onScreen(area.start).map((value, axis) => value + [8, 4][axis]));
  byId("cut-height").value = cut;
}

function drawFindings() {
  const { picked } = state;
  for (const surface of picked?.surfaces ?? []) {
    outline(triangle(state.area, surface), `${COLORS[picked.kind]}24`, `${COLORS[picked.kind]}99`, 1);
  }
  for (const finding of shown()) {
    const color = COLORS[finding.kind], marks = finding.hatching.length ? [] : finding.marks;
    pen.fillStyle = `${color}${finding === picked ? "ff" : "b0"}`;
    for (const [first, last, z] of finding.hatching) {
      pen.fillRect(...onScreen([first - 0.5, 0, z]), Math.max((last + 1 - first) * view.scale, 1.5), 1);
    }
    for (const mark of [...marks, finding.position]) dot(mark, finding === picked ? 2.6 : 1.7, color);
    const [left, top] = onScreen(finding.position);
    Object.assign(finding.pin.style, { left: `${left}px`, top: `${top}px` });
  }
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  drawScenery();
  drawFindings();
  const tenth = 10 ** Math.floor(Math.log10(150 / view.scale));
  const units = tenth * [5, 2, 1].find(times => times * tenth * view.scale <= 150.001);
  byId("ruler").style.width = `${units * view.scale}px`;
  byId("ruler").textContent = units.toLocaleString("en");
}

// Input

canvas.addEventListener("pointerdown", event => canvas.setPointerCapture(event.pointerId));
canvas.addEventListener("pointermove", event => {
  if (canvas.hasPointerCapture(event.pointerId)) {
    view.x -= event.movementX / view.scale;
    view.z -= event.movementY / view.scale;
    draw();
  }
  const [x, z] = inWorld(event).map(Math.round);
  byId("pointer").textContent = `x ${x}, z ${z}`;
});
byId("map").addEventListener("wheel", event => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 500)), inWorld(event));
}, { passive: false });
byId("closer").addEventListener("click", () => zoom(1.6));
byId("further").addEventListener("click", () => zoom(1 / 1.6));
byId("whole").addEventListener("click", () => showArea(state.area));
byId("cut").addEventListener("input", draw);
addEventListener("resize", draw);
addEventListener("keydown", event => {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key], findings = shown();
  if (event.key === "Escape") pick(null, false);
  if (!way || event.target === byId("cut") || !findings.length) return;
  event.preventDefault();
  const next = state.picked ? findings.indexOf(state.picked) + way : Math.min(way, 0);
  pick(findings.at(next % findings.length), true);
});

function start() {
  const errors = report.findings.filter(fails).length;
  const noun = report.findings.some(finding => finding.known) ? "new error" : "error";
  byId("level").textContent = report.level;
  byId("verdict").textContent = errors ? counted(errors, noun) : `No ${noun}s`;
  byId("verdict").classList.toggle("fails", errors > 0);
  byId("warnings").append(...report.warnings.map(warning => element("li", "", warning)));
  for (const area of report.areas) {
    inArea(area).forEach((finding, index) => buildRow(Object.assign(finding, { number: index + 1 })));
  }
  showArea(report.areas.find(area => inArea(area).some(fails)) ?? report.areas[0]);
}

start();
