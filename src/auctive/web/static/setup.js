// The first screen, which is also where its answers are changed later.

import { $, count, el, fill, latestOnly } from "./dom.js";
import { settled } from "./outbox.js";
import { call, session, setProject } from "./session.js";

const KINDS = { boolean: "yes or no", id: "id, not used", constant: "constant, not used", ignored: "" };
const form = $("setup");
let columns = [];

const typed = () => [...$("classes").querySelectorAll("input")].map(({ value }) => value.trim());
const boxes = () => [...$("columns").querySelectorAll("input")];
const known = () => columns.filter(({ classes }) => classes.length > 1)[$("known-column").selectedIndex - 1];

export const enter = latestOnly(() => call("setup"), draw, (error) => fill($("setup-error"), error.message));

function draw(asked) {
  const { set_up: later, rows } = session.project;
  columns = asked.columns;
  fill($("setup-title"), later ? "Settings" : "Before you start");
  fill($("setup-lead"), `${count(rows, "row")} and ${count(columns.length, "column")}. `,
    later ? "Changes keep your labels." : "You can change the columns and the goal later.");
  fill($("start"), later ? "Save" : "Start labelling");
  fill($("setup-error"));
  drawClasses(asked.classes);
  form.elements.goal.value = asked.goal;
  fill($("columns"), columns.map(({ name, kind, examples }) => el("label", {},
    el("input", { type: "checkbox", value: name, checked: !asked.ignore.includes(name) }),
    el("b", {}, name),
    el("span", { className: "kind" }, KINDS[kind] ?? kind),
    el("span", { className: "examples" }, examples.join(" · ")))));
  const sources = columns.filter(({ classes }) => classes.length > 1);
  $("known").hidden = !sources.length;
  fill($("known-column"), el("option", {}, "no column"),
    sources.map(({ name }) => el("option", { selected: name === asked.label }, name)));
  form.dataset.ready = true;
  if (!later && !document.querySelector("dialog[open]")) $("classes").querySelector("input").select();
}

function drawClasses(names) {
  const two = names.length === 2;
  const without = (place) => drawClasses(typed().filter((_, other) => other !== place));
  fill($("classes"), names.map((value, place) => el("div", {},
    el("label", {},
      two ? ["What you are looking for", "Everything else"][place] : `Class ${place + 1}`,
      el("input", { value, required: true, maxLength: 200, autocomplete: "off" })),
    !two && el("button", { type: "button", className: "quiet", ariaLabel: `Remove class ${place + 1}`, onclick: () => without(place) }, "×"))));
  $("goals").hidden = !two;
}

$("add-class").onclick = () => {
  drawClasses([...typed(), ""]);
  $("classes").lastChild.querySelector("input").focus();
};
$("known-column").onchange = () => {
  if (!known()) return;
  drawClasses(known().classes);
  boxes().find(({ value }) => value === known().name).checked = false;
};
$("all-columns").onclick = () => boxes().forEach((box) => (box.checked = true));
$("no-columns").onclick = () => boxes().forEach((box) => (box.checked = false));

form.onsubmit = async (event) => {
  event.preventDefault();
  const classes = typed();
  const ignore = boxes().filter(({ checked }) => !checked).map(({ value }) => value);
  const goal = classes.length === 2 ? form.elements.goal.value : "rank";
  $("start").disabled = true;
  try {
    await settled();
    setProject(await call("setup", { classes, ignore, goal, label: known()?.name }));
    document.activeElement.blur();
    location.hash = "label";
  } catch (error) {
    fill($("setup-error"), error.message);
  }
  $("start").disabled = false;
};
