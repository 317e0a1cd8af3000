// The tabs, the filters and the list. A control is changed in place and never made anew, so it keeps the focus.

const FIRST_SHOWN = 6; // Of a finding's steps, and of its source lines.

const placeOf = finding => (finding.placed ? finding.position.map(value => +value.toFixed(2)).join(", ") : "in the script");

/** The first few items, and a button that says how many there are and shows them all. */
function foldedList(className, items, noun, build) {
  const first = items.length > FIRST_SHOWN + 1 ? items.slice(0, FIRST_SHOWN) : items;
  const list = element("ol", "", ...first.map(build));
  const more = button("more", () => {
    const opens = list.children.length < items.length;
    list.replaceChildren(...(opens ? items : first).map(build));
    label(opens);
  });
  function label(open) {
    more.textContent = open ? "Show fewer" : `Show all ${counted(items.length, noun)}`;
    more.setAttribute("aria-expanded", open);
  }
  label(false);
  return element("div", className, list, ...(first === items ? [] : [more]));
}

function mendOf(finding) {
  const steps = finding.edits.length ? finding.mend.split("; ") : [finding.mend];
  if (steps.length === 1) return element("p", "mend", finding.mend);
  return foldedList("mend", steps, "step", step => element("li", "", step));
}

/** A finding's source lines, and then its triangles that have no file. */
function originsOf(finding) {
  const unwritten = finding.sources.filter(source => !source.file);
  return [...finding.lines, ...unwritten.map(({ surface, object }) => ({ what: `triangle ${surface}${object ? ` of ${object}` : ""}` }))];
}

function originRow({ file, line, what }, index, origins) {
  const heading = file && file !== origins[index - 1]?.file ? [element("span", "file", file)] : [];
  return element("li", "", ...heading, file ? `line ${line}: ${what}` : what);
}

function asText(finding) {
  const origins = originsOf(finding).map(({ file, line, what }) => (file ? `${file}:${line}: ${what}` : what));
  const heading = `${report.level}, area ${finding.area}, finding ${finding.number}: ${finding.kind} (${placeOf(finding)})`;
  return [heading, finding.cause, finding.mend, ...origins].join("\n");
}

function shareControls(finding) {
  const outcome = element("span", "");
  outcome.setAttribute("role", "status");
  async function copy(text, done) {
    try {
      await navigator.clipboard.writeText(text);
      outcome.textContent = done;
    } catch { // A page that is served over plain HTTP has no clipboard.
      const box = element("textarea", "", text);
      outcome.replaceChildren("Copy it from here:", box);
      box.select();
    }
  }
  return element(
    "div", "share",
    button("", () => copy(location.href, "The link is copied."), "Copy link"),
    button("", () => copy(asText(finding), "The text is copied."), "Copy as text"),
    outcome,
  );
}

function detailsOf(finding) {
  const origins = foldedList("sources", originsOf(finding), "line", originRow);
  return element("div", "details", element("p", "cause", finding.cause), mendOf(finding), origins, shareControls(finding));
}

function rowOf(finding) {
  const heading = button(
    "heading", () => pick(finding === state.picked ? null : finding, true),
    element("span", badgeClass(finding), String(finding.number)),
    element("span", "kind", finding.kind),
    element("span", "status", finding.known ? "known error" : finding.severity),
    element("span", "place", placeOf(finding)),
    element("span", "size", finding.size),
  );
  heading.setAttribute("aria-expanded", false);
  return inColorOf(finding.kind, element("li", fails(finding) ? "error" : "", heading));
}

function openRow(finding, open) {
  const { row } = finding;
  row.classList.toggle("picked", open);
  row.firstChild.setAttribute("aria-expanded", open);
  row.querySelector(".details")?.remove();
  if (!open) return;
  row.append(detailsOf(finding));
  row.scrollIntoView({ block: "nearest" });
  row.firstChild.scrollIntoView({ block: "nearest" }); // The row may be taller than the list.
}

const allChip = button("", () => filter({ kind: null }));
const notesChip = button("", () => filter({ notes: !state.notes }));
const kindChips = new Map(
  Object.keys(report.colors).map(kind => [kind, inColorOf(kind, button("", () => filter({ kind: kind === state.kind ? null : kind })))]),
);

function setChip(chip, label, count, pressed) {
  chip.textContent = label;
  chip.hidden = !count;
  chip.setAttribute("aria-pressed", pressed);
}

function showList() {
  const listed = state.area.findings.filter(isListed);
  const notes = state.area.findings.filter(isNote).length;
  setChip(allChip, `All ${listed.length}`, listed.length, !state.kind);
  for (const [kind, chip] of kindChips) {
    const count = listed.filter(finding => finding.kind === kind).length;
    setChip(chip, `${kind} ${count}`, count, kind === state.kind);
  }
  setChip(notesChip, `${state.notes ? "Hide" : "Show"} ${counted(notes, "note")}`, notes, state.notes);
  for (const area of report.areas) area.tab.setAttribute("aria-pressed", area === state.area);
  const list = byId("findings"), rows = shown().map(finding => (finding.row ??= rowOf(finding)));
  if (rows.length !== list.children.length || rows.some((row, index) => row !== list.children[index])) list.replaceChildren(...rows);
  byId("nothing").hidden = listed.length > 0;
  byId("nothing").textContent = "This area has no errors.";
}

function buildControls() {
  byId("filters").append(notesChip, allChip, ...kindChips.values());
  for (const area of report.areas) {
    const errors = area.findings.filter(fails).length;
    area.tab = button("", () => showArea(area), `Area ${area.area}${errors ? ` (${errors})` : ""}`);
    if (report.areas.length > 1) byId("areas").append(area.tab);
  }
}
