// Starts the page, moves between its views, and passes keys to the one on show.

import { $, count, el, fill, kbd } from "./dom.js";
import * as label from "./label.js";
import { history, search } from "./lists.js";
import { outbox, resume, settled } from "./outbox.js";
import * as progress from "./progress.js";
import { recall, refill } from "./queue.js";
import { call, on, session, setName, setProject } from "./session.js";
import * as setup from "./setup.js";

const VIEWS = { label, search, history, progress, setup };
const VIEW_KEYS = { l: "label", "/": "search", h: "history", p: "progress" };
const HEARTBEAT_MS = 5000;
let current;
let refusal = null;
let anySaved = false;

function route() {
  const wanted = location.hash.slice(1);
  const name = !session.project.set_up ? "setup" : Object.hasOwn(VIEWS, wanted) ? wanted : "label";
  if (name !== wanted) window.history.replaceState(null, "", `#${name}`);
  if (name === current) return;
  current = name;
  for (const view in VIEWS) $(`view-${view}`).hidden = view !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  scrollTo(0, 0);
  VIEWS[name].enter();
}

function press(event) {
  const key = event.key?.toLowerCase();
  if (!key || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, select")) {
    if (key === "escape") event.target.blur();
    return;
  }
  // A key that is held down would answer rows that nobody has seen.
  if (event.repeat && current === "label" && !key.startsWith("arrow") && !key.startsWith("page") && key !== "tab") {
    return event.preventDefault();
  }
  const view = key === "escape" && current !== "setup" ? "label" : VIEW_KEYS[key];
  if (key === "?") showKeys();
  else if (view) {
    location.hash = view;
    route();
    if (view === "search") $("query").focus();
  } else if (!VIEWS[current].press?.(key)) return;
  event.preventDefault();
}

function showKeys() {
  const { classes } = session.project;
  const keys = [
    ...classes.filter(({ key }) => key).map(({ key, name }) => [key, `Label as ${name}`]),
    ...(classes.some(({ key }) => !key) ? [["c", "Type a class"]] : []),
    ["s", "Skip"], ["u", "Undo"], ["m", "Add a note"],
    ...($("find-column").hidden ? [] : [["f", "Find a column"]]),
    ["l", "Go to labelling"], ["/", "Search"], ["h", "History"], ["p", "Progress"],
    ["j k", "Move down or up a list"], ["esc", "Leave a field, or go back"],
  ];
  fill($("keys"), keys.map(([key, what]) => [el("dt", {}, key.split(" ").map(kbd)), el("dd", {}, what)]));
  $("keys-dialog").showModal();
}

function askName() {
  $("name").value = session.who ?? "";
  $("name-dialog").showModal();
  $("name").select();
  return new Promise((resolve) => ($("name-dialog").onclose = resolve));
}

function drawStatus() {
  const { trouble } = session;
  const waiting = outbox.length;
  const kept = waiting ? ` This browser is keeping ${count(waiting, "answer")}, and will send ${waiting > 1 ? "them" : "it"} again.` : "";
  $("trouble").hidden = !trouble && !refusal;
  fill($("trouble"), trouble ? trouble + kept : refusal && [refusal, el("button", { onclick: dismiss }, "Dismiss")]);
  const state = waiting ? (trouble ? "unsaved" : "saving") : anySaved && !refusal ? "saved" : "";
  $("saved").className = state;
  fill($("saved"), { unsaved: `${waiting} not saved`, saving: "Saving…", saved: "Saved" }[state]);
  $("who").hidden = !session.who;
  fill($("who"), session.who);
}

function dismiss() {
  refusal = null;
  drawStatus();
}

on("change", drawStatus);
on("saved", () => (anySaved = true));
on("refused", ({ item, error }) => (refusal = `Your answer on row ${item.row} was not saved. ${error.message}`));
on("project", ({ name, set_up }) => {
  document.title = `${name} – auctive`;
  fill($("project-name"), name.replace(/\.auctive$/, ""));
  document.querySelector("nav").hidden = !set_up;
});
$("name-dialog").onsubmit = (event) => {
  event.preventDefault();
  setName($("name").value.replace(/[\s\p{C}]+/gu, " ").trim());
  $("name-dialog").close();
  drawStatus();
};
$("close-keys").onclick = () => $("keys-dialog").close();
$("show-keys").onclick = showKeys;
$("who").onclick = () => askName().then(settled).then(recall);
// After a click, Space should scroll the row rather than press the button again.
addEventListener("click", (event) => event.detail && event.target.closest(".answers button, nav a")?.blur());
addEventListener("beforeunload", (event) => session.trouble && outbox.length && event.preventDefault());

setProject(await call("project"));
while (!session.who) await askName();
resume();
await settled();
await recall();
route();
addEventListener("hashchange", route);
addEventListener("keydown", press);

const keepUp = (replace) => !document.hidden && session.project.set_up && refill(replace);
keepUp(false);
setInterval(() => keepUp(false), HEARTBEAT_MS);
document.addEventListener("visibilitychange", () => keepUp(true));
