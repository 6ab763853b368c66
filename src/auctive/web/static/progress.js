// How far the work has come, how good the ranking is, and the files to take away.

import { chart } from "./chart.js";
import { $, el, fill, hint, latestOnly, number } from "./dom.js";
import { expandable } from "./lists.js";
import { settled } from "./outbox.js";
import { queue } from "./queue.js";
import { call, on, request, session } from "./session.js";

const NO_MODEL = "This comes once two classes have a label.";
const TABLES = [
  ["ranking", "Ranking", "Every row, best first, with its score"],
  ["labels", "Labels", "The rows in their own order, with labels and notes"],
  ["history", "History", "Every label, skip and undo, with who and when"],
];
let estimates = [];

const load = latestOnly(
  () => settled().then(() => call("progress")),
  draw,
  (error) => fill($("progress-state"), error.message),
);

export function enter() {
  fill($("progress-state"), "Judging the ranking…");
  $("view-progress").ariaBusy = true;
  if (queue.counts) drawFigures(queue.counts);
  load();
}

function drawFigures({ labelled, rows, classes, skipped, positive, estimate }) {
  const figure = (name, value, detail) =>
    el("div", { className: "panel" }, el("span", {}, name), el("b", {}, value), el("span", {}, detail));
  const { auc, low, high, positives_left: left } = estimate ?? {};
  const none = estimate ? "no estimate yet" : "working…";
  fill($("figures"),
    figure("Labelled", number(labelled), `of ${number(rows)} rows`),
    positive === null
      ? figure("Classes seen", number(Object.values(classes).filter(Boolean).length), `of ${Object.keys(classes).length}`)
      : figure("Found", number(classes[positive]), `labelled ${positive}`),
    figure("Estimated AUC", auc?.toFixed(2) ?? "–", auc == null ? none : `${low.toFixed(2)} to ${high.toFixed(2)}`),
    positive === null
      ? figure("Skipped", number(skipped), "to look at again")
      : figure("Still to find", left ? number(left.value) : "–", left ? `${number(left.low)} to ${number(left.high)}` : none));
}

function draw(found) {
  const say = (sentences) => sentences.map((sentence) => el("p", {}, sentence));
  const { sentences, importance, top, classes, labelled } = found;
  $("view-progress").ariaBusy = false;
  fill($("progress-state"));
  drawFigures(found);
  estimates = found.estimates;
  drawChart();
  fill($("estimate"), say([sentences.estimate.join(" ")]));
  fill($("advice"), say(sentences.advice));
  const people = Object.entries(found.people).map(([who, n]) => `${who} (${number(n)})`);
  fill($("so-far"),
    bars(session.project.classes.map(({ name }) => [name, classes[name] / (labelled || 1), number(classes[name])])),
    people.length > 1 && hint(`From ${people.join(", ")}.`),
    found.skipped > 0 && hint(`Skipped: ${number(found.skipped)}.`),
    sentences.disagreements.map(hint));
  const most = importance[0]?.share || 1;
  const shares = importance.map(({ column, share }) => [column, share / most, `${Math.round(share * 100)}%`]);
  fill($("importance"), found.ready ? bars(shares) : hint(NO_MODEL));
  const first = importance.map(({ column }) => column);
  const ranked = (card) => el("li", {},
    el("div", {}, expandable(card, { first }), el("p", { className: "said" }, `Row ${card.row}`)),
    el("div", { className: "score" }, el("b", {}, card.score.toFixed(2)), card.class));
  fill($("top"), top.length
    ? [hint("Unlabelled rows, without those that are next in line to be labelled."), el("ol", { className: "rows" }, top.map(ranked))]
    : hint(found.ready ? "No unlabelled rows are left to show." : NO_MODEL));
}

function drawChart() {
  if (!$("view-progress").hidden) fill($("chart"), estimates.length > 0 && chart(estimates, $("chart").clientWidth));
}

function bars(lines) {
  return el("div", { className: "bars" }, lines.map(([name, share, text]) => {
    const bar = el("i");
    bar.style.width = `${100 * share}%`;
    return [el("span", { title: name }, name), el("div", {}, bar), el("span", {}, text)];
  }));
}

async function download(button, table, suffix) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = true;
  try {
    await settled();
    const href = URL.createObjectURL(await (await request(`download/${table}.${suffix}`)).blob());
    el("a", { href, download: `${session.project.name.replace(/\.auctive$/, "")}-${table}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    fill($("download-error"));
  } catch (error) {
    fill($("download-error"), error.message);
  }
  button.ariaBusy = false;
}

on("project", ({ source }) => {
  const formats = (table) => ({ csv: "CSV", xlsx: "Excel", ...(/\.ris$/i.test(source) && table !== "history" && { ris: "RIS" }) });
  const button = (table, name, suffix, kind) =>
    el("button", { ariaLabel: `${name} as ${kind}`, onclick: (event) => download(event.target, table, suffix) }, kind);
  fill($("downloads"),
    TABLES.map(([table, name, what]) => el("div", {},
      el("span", {}, el("b", {}, name), what),
      Object.entries(formats(table)).map((format) => button(table, name, ...format)))),
    el("p", { id: "download-error", role: "alert" }));
});
addEventListener("resize", drawChart);
