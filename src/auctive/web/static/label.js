// The view with one row, and the keys that answer it.

import { body, named } from "./card.js";
import { $, count, el, fill, hint, kbd, number } from "./dom.js";
import { answer, queue, recent, refill, undo } from "./queue.js";
import { on, session } from "./session.js";

const WIDE = 30;
let shown;

export function enter() {
  draw();
  refill(true);
}

/** The label that a key gives: null for a skip, and undefined for any other key. */
export function labelFor(key) {
  return key === "s" ? null : session.project.classes.find((one) => one.key === key)?.name;
}

export function press(key) {
  const field = { m: $("note"), c: $("class-name"), f: $("find-column") }[key];
  if (field) field.focus();
  else if (key === "u" || key === "z") takeBack();
  else if (labelFor(key) !== undefined) give(labelFor(key));
  else return false;
  return true;
}

function give(label) {
  const [card] = queue.cards;
  if (!card) return;
  const note = $("note").value.trim() || null;
  $("note").value = "";
  answer(card, label, note);
  const button = [...$("choices").children].find((one) => one.label === label);
  button?.animate({ opacity: [0.6, 1] }, 200);
}

function takeBack() {
  const last = undo();
  if (!last) return;
  if (last.blank) $("note").value = last.note ?? "";
  fill($("last"), `Took back row ${last.card.row}: ${last.label ?? "skipped"}`);
}

function draw() {
  const [card] = queue.cards;
  const { counts } = queue;
  if (!card) fill($("card"), nothing());
  else if (card.row !== shown) {
    drawCard(card);
    // A wide table keeps its place, since the columns that somebody reads are the same each time.
    const reading = named("prose").length > 0 || named("field").length <= WIDE;
    if (reading && !$("view-label").hidden) scrollTo(0, 0);
  }
  shown = card?.row;
  $("card").dataset.row = shown ?? "";
  fill($("row-number"), card && `Row ${card.row}`);
  for (const control of $("choices").querySelectorAll("button")) control.ariaDisabled = !card;
  $("undo").disabled = !recent.length;
  $("can-stop").hidden = !queue.canStop;
  if (counts) fill($("tally"), tally(counts));
}

function drawCard(card) {
  fill($("card"), body(card, { only: $("find-column").value.trim().toLowerCase() }));
}

function tally(counts) {
  const each = session.project.classes.map(({ name }) => `${number(counts.classes[name] ?? 0)} ${name}`);
  const spread = each.length === 2 && counts.labelled > 0 && el("span", { className: "spread" }, ` · ${each.join(" · ")}`);
  return [el("b", {}, number(counts.labelled)), ` of ${number(counts.rows)} labelled`, spread];
}

function nothing() {
  const say = (title, ...rest) => el("div", { className: "empty" }, el("h2", {}, title), rest);
  if (queue.error) return say("No row could be chosen", hint(queue.error));
  if (session.trouble) return say("Waiting for the server", hint("More rows will come once it is back."));
  if (!queue.done) return el("div", { className: "empty waiting" }, hint("Choosing the next row…"));
  const { skipped, reserved } = queue.counts;
  return say(
    reserved ? "No rows are free" : "That was the last row",
    reserved > 0 && hint(`With other people, or in to-do files: ${count(reserved, "row")}.`),
    skipped > 0 && hint(`The history has ${count(skipped, "skipped row")} to look at again.`),
    el("a", { href: "#progress", className: "button primary" }, "See the results"),
  );
}

function drawChoices({ classes }) {
  const button = (label, text, key, className) =>
    el("button", { label, className, onclick: () => give(label) }, el("span", {}, text), kbd(key));
  const two = classes.length === 2;
  const keyless = classes.some(({ key }) => !key);
  $("choices").className = two ? "two" : "many";
  fill($("choices"),
    classes.filter(({ key }) => key).map(({ name, key }, place) =>
      button(name, name, key, two ? ["primary", "negative"][place] : "")),
    keyless && classField(classes.map(({ name }) => name)),
    button(null, "Skip", "s", "skip"));
  $("find-column").hidden = named("field").length <= WIDE;
  shown = undefined;
  draw();
}

/** For more classes than there are keys: type enough of a name, then Enter. */
function classField(names) {
  const input = el("input", { id: "class-name", placeholder: "Type a class (C)", ariaLabel: "Class", autocomplete: "off" });
  input.setAttribute("list", "class-names");
  input.oninput = () => input.setCustomValidity("");
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim().toLowerCase();
    const exact = names.filter((name) => name.toLowerCase() === typed);
    const fits = exact.length ? exact : names.filter((name) => name.toLowerCase().startsWith(typed));
    if (fits.length !== 1) {
      input.setCustomValidity(fits.length ? "Several classes start like that." : "No class starts like that.");
      return input.reportValidity();
    }
    input.value = "";
    input.blur();
    give(fits[0]);
  };
  const list = el("datalist", { id: "class-names" }, names.map((value) => el("option", { value })));
  return el("form", { onsubmit }, input, list);
}

on("project", drawChoices);
on("queue", draw);
on("change", () => queue.cards.length || draw());
on("saved", ({ item }) => {
  if (item.action !== "undo") fill($("last"), `Saved row ${item.row}: ${item.label ?? "skipped"}`);
});
$("undo").onclick = takeBack;
$("find-column").oninput = () => queue.cards.length && drawCard(queue.cards[0]);
for (const id of ["note", "find-column"]) {
  $(id).addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && $(id).blur());
}
