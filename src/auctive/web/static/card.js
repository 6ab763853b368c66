// One row, in full or in a line.

import { count, el } from "./dom.js";
import { session } from "./session.js";

const LONG = 48;
const MANY = 24;
const SUMMARY = 260;
const SUMMARY_FIELDS = 8;

export const named = (role) =>
  session.project.columns.filter((column) => column.role === role).map(({ name }) => name);

/** The row's cells. `words` are marked, and `only` keeps the columns whose names hold it. */
export function body({ cells }, { words = [], only = "" } = {}) {
  const [titles, prose] = [named("title"), named("prose")];
  const reading = titles.length + prose.length > 0;
  const wanted = (name) => name.toLowerCase().includes(only) && (cells[name] || !reading);
  const [fields, aside] = [named("field").filter(wanted), named("aside").filter(wanted)];
  const text = (name) => (cells[name] ? marked(cells[name], words) : blank(`No ${name}`));
  // Under a text, a cell's lines are a list, such as of authors.
  const value = (name) => marked(reading ? cells[name].replaceAll("\n", "; ") : cells[name], words);
  const pair = (name) =>
    el("div", { className: cells[name]?.length > LONG ? "long" : "" },
      el("dt", {}, name),
      el("dd", { dir: "auto" }, cells[name] ? value(name) : blank("–")));
  const list = (names) => laidOut(el("dl", {}, names.map(pair)), reading);
  return [
    titles.map((name) => el("h2", { className: "title", dir: "auto" }, text(name))),
    prose.map((name) => [
      prose.length > 1 && el("h3", {}, name),
      el("p", { className: "prose", dir: "auto" }, text(name)),
    ]),
    fields.length > 0 && list(fields),
    only && !fields.length && el("p", { className: "hint" }, "No column in use has that name."),
    aside.length > 0 &&
      el("details", { className: "aside" },
        el("summary", {}, `${count(aside.length, "column")} that the model does not use`),
        list(aside)),
  ];
}

/** A line or two to know the row by, led by the cells that hold `words` and then by `first`. */
export function summary({ cells }, { words = [], first = [] } = {}) {
  const holds = (name) => words.some((word) => cells[name].toLowerCase().includes(word));
  const filled = (names) => names.filter((name) => cells[name]);
  const [title] = filled(named("title"));
  const [prose] = filled(named("prose"));
  const fields = filled(named("field"));
  const shown = [...fields.filter(holds)];
  if (!title && !prose) shown.push(...first.filter((name) => fields.includes(name)), ...fields);
  const pair = (name) =>
    el("span", { className: "pair" }, el("i", {}, name), " ", marked(around(cells[name], words, 60), words));
  return [
    title && el("b", { dir: "auto" }, marked(around(cells[title], [], SUMMARY), words)),
    el("span", { className: `gist${title ? " under" : ""}`, dir: "auto" },
      [...new Set(shown)].slice(0, SUMMARY_FIELDS).map((name) => [pair(name), " "]),
      prose && marked(around(cells[prose], words, SUMMARY), words)),
  ];
}

/** Decided by the names alone, so that a column is in the same place in every row. */
function laidOut(list, reading) {
  const names = named("field");
  const longest = Math.max(0, ...names.map((name) => name.length));
  list.className = `fields ${reading ? "byline" : names.length > MANY ? "dense" : "roomy"}`;
  list.style.setProperty("--name", `${Math.min(longest, 24)}ch`);
  return list;
}

const blank = (text) => el("span", { className: "blank" }, text);

function around(text, words, length) {
  const at = words.length ? text.toLowerCase().indexOf(words[0]) : 0;
  const start = at > length / 2 ? text.indexOf(" ", at - length / 4) + 1 : 0;
  const from = Math.min(start, Math.max(at, 0));
  return `${from ? "…" : ""}${text.slice(from, from + length)}${text.length > from + length ? "…" : ""}`;
}

function marked(text, words) {
  if (!words.length) return text;
  const pattern = words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, i) => (i % 2 ? el("mark", {}, part) : part));
}
