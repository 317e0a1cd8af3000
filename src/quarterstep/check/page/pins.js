// The pins on the map. None lies under another: each moves aside, with a line to its place, and a crowd shares one.

const PIN_PITCH = 28; // Pixels.
const STALK = 22;
const PIXELS_TO_A_PIN = 3000; // With less of the map than this for each, near pins are merged.
const CROWD_CELL = 72;

// The places that a pin tries, from the one that is straight above its finding outward.
const DETOURS = [[0, -STALK]];
for (let ring = 1; ring <= 12; ring++) {
  const radius = STALK + (ring - 1) * PIN_PITCH / 2, count = 6 + 4 * ring;
  for (let step = 0; step < count; step++) {
    const angle = 2 * Math.PI * Math.ceil(step / 2) / count * (step % 2 ? 1 : -1);
    DETOURS.push([radius * Math.sin(angle), -radius * Math.cos(angle)]);
  }
}

/** Each finding alone; or, if there are too many, those in each cell of a grid that moves with the map. */
function crowdsOf(findings) {
  if (findings.length * PIXELS_TO_A_PIN <= view.width * view.height) return findings.map(finding => [finding]);
  const cellOf = ({ position }) => [0, 2].map(axis => Math.floor(position[axis] * view.scale / CROWD_CELL)).join();
  const cells = new Map();
  for (const finding of findings) {
    const key = finding === state.picked ? "picked" : cellOf(finding);
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key).push(finding);
  }
  return [...cells.values()];
}

function freePlace([x, y], taken) {
  const half = PIN_PITCH / 2;
  for (const [across, down] of DETOURS) {
    const left = x + across, top = y + down;
    const isOnMap = left >= half && left <= view.width - half && top >= half && top <= view.height - half;
    if (isOnMap && taken.every(other => Math.abs(other[0] - left) >= PIN_PITCH || Math.abs(other[1] - top) >= PIN_PITCH)) return [left, top];
  }
  return null;
}

function pinOf(finding) {
  if (!finding.pin) {
    finding.pin = inColorOf(finding.kind, button(badgeClass(finding), () => pick(finding, false), String(finding.number)));
    finding.pin.title = finding.kind;
  }
  finding.pin.classList.toggle("picked", finding === state.picked);
  finding.pin.classList.toggle("above", view.cut < state.area.shapes.high[1] && finding.position[1] > view.cut + STEP_UP);
  return finding.pin;
}

function crowdPin(crowd) {
  const pin = button("badge crowd", () => openCrowd(crowd), `×${crowd.length}`);
  pin.title = `${crowd.length} findings`;
  return pin;
}

/** Zoom in on them. Those that no zoom can part are picked in turn. */
function openCrowd(crowd) {
  const [low, high] = boxOf(crowd.map(finding => finding.position));
  if (Math.hypot(high[0] - low[0], high[2] - low[2]) < 1) {
    pick(crowd.find(finding => finding.number > state.picked?.number) ?? crowd[0], false);
    return;
  }
  frame(low, high, 1.5, 1);
  draw();
}

function showPins(findings) {
  const inView = findings.filter(finding => {
    const [x, y] = onScreen(finding.position);
    return x >= 0 && x <= view.width && y >= 0 && y <= view.height;
  });
  const crowds = crowdsOf(inView), taken = [], pins = new Set();
  for (const crowd of crowds) {
    const spot = onScreen(crowd[0].position), place = freePlace(spot, taken);
    if (!place) continue; // Its dot is still drawn, and a zoom makes room.
    const pin = crowd.length > 1 ? crowdPin(crowd) : pinOf(crowd[0]);
    pin.tabIndex = -1; // The list has them all.
    pin.classList.toggle("long", pin.textContent.length > 2);
    Object.assign(pin.style, { left: `${place[0]}px`, top: `${place[1]}px` });
    taken.push(place);
    pins.add(pin);
    pen.beginPath();
    pen.moveTo(...spot);
    pen.lineTo(...place);
    Object.assign(pen, { strokeStyle: crowd.length > 1 ? "#c9d3e0" : report.colors[crowd[0].kind], lineWidth: 1.5 });
    pen.stroke();
  }
  for (const pin of [...byId("pins").children]) if (!pins.has(pin)) pin.remove();
  byId("pins").append(...[...pins].filter(pin => !pin.isConnected));
}
