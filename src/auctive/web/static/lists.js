// Search and history: lists of rows, in which any label can be given or changed.

import { body, summary } from "./card.js";
import { $, count, el, fill, latestOnly, number } from "./dom.js";
import { labelFor } from "./label.js";
import { settled } from "./outbox.js";
import { answer } from "./queue.js";
import { call, on, session } from "./session.js";

const PAGE = 50;
const MOST_BUTTONS = 3;

/** A row in a line, which opens to show it all. */
export function expandable(card, options) {
  const whole = el("div", { className: "whole" });
  const details = el("details", {}, el("summary", {}, summary(card, options)), whole);
  details.ontoggle = () => fill(whole, details.open && body(card, options));
  return details;
}

function item(card, words) {
  const [said, controls] = [el("p", { className: "said" }), el("div", { className: "controls" })];
  const names = session.project.classes.map(({ name }) => name);
  const counting = () => card.answers.findLast(({ label }) => label !== null) ?? card.answers.at(-1);
  const give = (label) => {
    // A skip would leave a label standing, and so would only seem to change it.
    if (label === counting()?.label || (label === null && counting())) return;
    answer(card, label);
    draw();
  };
  const buttons = names.length <= MOST_BUTTONS && names.map((name) => el("button", { onclick: () => give(name) }, name));
  const select = !buttons && el("select", { ariaLabel: "Label", onchange: () => give(select.value) },
    el("option", { value: "", disabled: true }, "Choose…"), names.map((name) => el("option", { value: name }, name)));
  function draw() {
    const last = counting();
    if (buttons) names.forEach((name, i) => (buttons[i].ariaPressed = name === last?.label));
    else select.value = last?.label ?? "";
    const note = card.answers.findLast((one) => one.note)?.note;
    const when = last && new Date(last.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    fill(said, `Row ${card.row}`, last && ` · ${last.label === null ? "skipped by " : ""}${last.who} · ${when}`,
      note && el("q", {}, note));
  }
  draw();
  const row = el("li", { give }, el("div", {}, expandable(card, { words }), said), fill(controls, buttons, select));
  row.dataset.row = card.row;
  return row;
}

/** J and K, or the arrows, move through a list, and a class's key labels the row in focus. */
function pressIn(list, key) {
  const current = document.activeElement.closest(".rows > li");
  const step = { j: "next", arrowdown: "next", k: "previous", arrowup: "previous" }[key];
  if (step) (current ? current[`${step}ElementSibling`] : list.firstChild)?.querySelector("summary").focus();
  else if (current && labelFor(key) !== undefined) current.give(labelFor(key));
  else return false;
  return true;
}

const find = latestOnly(
  (text) => settled().then(() => call(`search?${new URLSearchParams({ text, limit: PAGE })}`)),
  ({ rows }, text) => {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    fill($("search-rows"), rows.map((card) => item(card, words)));
    const some = rows.length < PAGE ? count(rows.length, "row") : `The first ${PAGE} rows. Add a word to narrow them`;
    fill($("search-count"), text && (rows.length ? `${some}.` : "No row holds all of those words."));
  },
  (error) => fill($("search-count"), error.message),
);

const look = latestOnly(
  async (start) => {
    const asked = new URLSearchParams({ start, limit: PAGE });
    const place = $("history-class").selectedIndex;
    if ($("history-who").value === "me") asked.set("who", session.who);
    if (place === 1) asked.set("skipped", 1);
    if (place > 1) asked.set("label", $("history-class").value);
    await settled();
    return call(`history?${asked}`);
  },
  ({ rows, total }, start) => {
    const list = $("history-rows");
    fill(list, [...list.children].slice(0, start), rows.map((card) => item(card, [])));
    $("history-more").hidden = list.children.length >= total;
    fill($("history-count"), total ? `${number(total)}, latest first. Choose another class to change a label.` : "There are no such answers yet.");
  },
  (error) => fill($("history-count"), error.message),
);

export const search = {
  enter() {
    $("query").select();
    $("query").focus();
    find($("query").value.trim());
  },
  press: (key) => pressIn($("search-rows"), key),
};

export const history = { enter: () => look(0), press: (key) => pressIn($("history-rows"), key) };

let typing;
$("query").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => find($("query").value.trim()), 200);
};
$("query").onkeydown = async (event) => {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  clearTimeout(typing);
  await find($("query").value.trim());
  $("search-rows").querySelector("summary")?.focus();
};
$("history-who").onchange = $("history-class").onchange = () => look(0);
$("history-more").onclick = () => look($("history-rows").children.length);
on("project", ({ classes }) =>
  fill($("history-class"), el("option", {}, "All answers"), el("option", {}, "Skipped"),
    classes.map(({ name }) => el("option", { value: name }, name))));
