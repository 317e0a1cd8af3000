// What the reader does: picking, filtering, the address, and the pointer and the keys.

const ZOOM_STEP = 1.6;
const TAP_SLACK = 6; // Pixels that a pointer may move on a pin before it drags the map.

/** With `approach`, the map zooms to the finding. */
function pick(finding, approach) {
  if (state.picked) openRow(state.picked, false);
  state.picked = finding;
  if (finding) openRow(finding, true);
  if (finding?.placed && approach) frame(finding.low, finding.high, 1.8);
  fitCut();
  draw();
  history.replaceState(null, "", `#area=${state.area.area}${finding ? `&finding=${finding.number}` : ""}`);
}

function filter(changes) {
  Object.assign(state, changes);
  if (!shown().length) state.kind = null;
  showList();
  pick(shown().includes(state.picked) ? state.picked : null, false);
}

function frameArea() {
  const { shapes, findings } = state.area;
  frame(...boxOf([shapes.low, shapes.high, ...findings.filter(fails).map(finding => finding.position)]), 1.16);
}

function showArea(area) {
  state.area = area;
  area.shapes ??= shapesOf(area);
  byId("rules").textContent = `Area ${area.area} · ${counted(area.triangles, "triangle")} · ${area.rules}`;
  area.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  view.chosenCut = Infinity;
  frameArea();
  filter({});
}

const staleLink = element("li", "", "This report does not have the finding that the link names. It may be from another run.");

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const area = report.areas.find(each => String(each.area) === asked.get("area"));
  const finding = (area ?? report).findings.find(each => String(each.number) === asked.get("finding"));
  staleLink.remove();
  if (asked.has("finding") && !finding) byId("warnings").append(staleLink);
  if (finding && !isShown(finding)) Object.assign(state, { kind: null, notes: state.notes || isNote(finding) });
  const holds = each => each.findings.some(finding ? other => other === finding : fails);
  showArea(area ?? report.areas.find(holds) ?? report.areas[0]);
  pick(finding ?? null, true);
}

/** The buttons zoom on the picked finding, and bring it to the middle. */
function zoomByButton(factor) {
  if (state.picked?.placed) [view.x, , view.z] = state.picked.position;
  zoom(factor, [view.x, view.z]);
  draw();
}

const pointers = new Map(); // The latest event of each that is down.

/** The middle of the pointers, and how far apart the first two are. */
function grip() {
  const [first, second = first] = pointers.values();
  return {
    clientX: (first.clientX + second.clientX) / 2,
    clientY: (first.clientY + second.clientY) / 2,
    span: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
  };
}

/** One pointer drags the map, and two pinch it. What is between the fingers stays between them. */
function drag(event) {
  const map = byId("map"), last = pointers.get(event.pointerId);
  const mayBeTap = pointers.size === 1 && !map.hasPointerCapture(event.pointerId) && event.target !== canvas;
  if (mayBeTap && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < TAP_SLACK) return;
  map.setPointerCapture(event.pointerId);
  const before = grip();
  pointers.set(event.pointerId, event);
  const after = grip();
  view.x -= (after.clientX - before.clientX) / view.scale;
  view.z -= (after.clientY - before.clientY) / view.scale;
  if (before.span && after.span) zoom(after.span / before.span, inWorld(after));
  drawSoon();
}

function stepThroughList(way) {
  const findings = shown(), followsFocus = byId("findings").contains(document.activeElement);
  const next = state.picked ? findings.indexOf(state.picked) + way : Math.min(way, 0);
  pick(findings.at(next % findings.length), true);
  if (followsFocus) state.picked.row.firstChild.focus();
}

function listen() {
  const map = byId("map");
  map.addEventListener("pointerdown", event => pointers.set(event.pointerId, event));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, event => pointers.delete(event.pointerId));
  map.addEventListener("pointermove", event => {
    if (pointers.has(event.pointerId) && event.buttons) drag(event);
    const [x, z] = inWorld(event).map(Math.round);
    byId("pointer").textContent = `x ${x}, z ${z}`;
  });
  map.addEventListener("wheel", event => {
    event.preventDefault();
    const pixelsToDouble = event.ctrlKey ? 70 : 350; // A pinch on a trackpad comes as a wheel with Ctrl.
    zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : pixelsToDouble)), inWorld(event));
    drawSoon();
  }, { passive: false });
  byId("closer").addEventListener("click", () => zoomByButton(ZOOM_STEP));
  byId("further").addEventListener("click", () => zoomByButton(1 / ZOOM_STEP));
  byId("whole").addEventListener("click", () => showArea(state.area));
  byId("cut").addEventListener("input", event => {
    view.cut = view.chosenCut = +event.target.value;
    drawSoon();
  });
  new ResizeObserver(draw).observe(map);
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", event => {
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") pick(null, false);
    if (!way || event.target.matches("input, textarea") || !shown().length) return;
    event.preventDefault();
    stepThroughList(way);
  });
}

function start() {
  const errors = report.findings.filter(fails).length;
  const noun = report.findings.some(finding => finding.known) ? "new error" : "error";
  byId("level").textContent = report.level;
  byId("verdict").textContent = errors ? counted(errors, noun) : `No ${noun}s`;
  byId("verdict").classList.toggle("fails", errors > 0);
  byId("warnings").append(...report.warnings.map(warning => element("li", "", warning)));
  for (const area of report.areas) area.findings = report.findings.filter(finding => finding.area === area.area);
  buildControls();
  followAddress();
  listen();
}

start();
