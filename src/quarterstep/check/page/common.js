// The report, what the reader has chosen of it, and what every part of the page needs.
"use strict";

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const state = { area: null, picked: null, kind: null, notes: false };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // Strings become text, never markup.
  return made;
}

function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

function inColorOf(kind, made) {
  made.style.setProperty("--kind", report.colors[kind]);
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const isNote = finding => finding.severity === "note";
const fails = finding => !isNote(finding) && !finding.known;
const badgeClass = finding => (fails(finding) ? "badge" : "badge quiet");
const isListed = finding => state.notes || !isNote(finding);
const isShown = finding => isListed(finding) && (!state.kind || finding.kind === state.kind);
const shown = () => state.area.findings.filter(isShown);
