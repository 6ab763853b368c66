// The next few rows, held here so that a key press needs no word from the server.

import { outbox, send } from "./outbox.js";
import { call, emit, on, session, setProject } from "./session.js";

const UNDOABLE = 50;

export const queue = { cards: [], done: false, counts: null, canStop: false, error: null };
/** This person's answers, latest last. `blank` says that the row had none before. */
export const recent = [];

let answered = new Set();
let asking = false;
let again = false;
let mayReplace = false;

/** A label of null is a skip. */
export function answer(card, label, note = null) {
  recent.push({ card, label, note, blank: !card.answers?.length });
  card.answers = [...(card.answers ?? []), { label, note, who: session.who, at: new Date() }];
  answered.add(card.row);
  queue.cards = queue.cards.filter((other) => other.row !== card.row);
  send(label === null ? "skip" : "label", { row: card.row, label, note });
  emit("queue");
}

/** Takes back the latest answer, and gives it. */
export function undo() {
  const last = recent.pop();
  if (!last) return null;
  const { card, blank } = last;
  card.answers.pop();
  if (blank) queue.cards = [card, ...queue.cards.filter((other) => other.row !== card.row)];
  send("undo", { row: card.row });
  emit("queue");
  return last;
}

/** Learn what this person did on earlier visits, so that undo reaches back to it. */
export async function recall() {
  const { rows } = await call(`history?${new URLSearchParams({ who: session.who, limit: UNDOABLE })}`);
  const mine = rows.flatMap((card) =>
    card.answers.map((said, place) => ({ ...said, card, blank: place === 0 })),
  );
  const own = mine.filter((said) => said.who === session.who && !said.source);
  recent.splice(0, Infinity, ...own.sort((a, b) => a.id - b.id));
  emit("queue");
}

/** The row on show is kept, unless `replace`: it must not change under a finger on its way down. */
export async function refill(replace = false) {
  again = true;
  mayReplace ||= replace;
  if (asking) return;
  asking = true;
  while (again) {
    again = false;
    try {
      await fetchRows();
    } catch (error) {
      queue.error = error.passing === false ? error.message : null;
      again = false;
    }
    emit("queue");
  }
  asking = false;
}

async function fetchRows() {
  // The answer may be older than these, and than any that are given while it is on its way.
  answered = new Set(outbox.map((item) => item.row));
  const [shown, replace] = [queue.cards[0], mayReplace && !outbox.length];
  const have = replace ? [] : [...queue.cards.map((card) => card.row), ...answered];
  mayReplace = false;
  const found = await call("next", { seat: session.seat, have, wait: 5 });
  const kept = queue.cards.slice(0, replace && queue.cards[0] === shown ? 0 : 1);
  const fresh = found.rows.filter(({ row }) => !answered.has(row) && row !== kept[0]?.row);
  Object.assign(queue, { cards: [...kept, ...fresh], counts: found.counts, error: null });
  Object.assign(queue, { done: found.done, canStop: found.can_stop });
  // More may be on their way: ask until there is nothing new.
  if (found.rows.some(({ row }) => !have.includes(row)) || (!found.rows.length && !found.done)) {
    again = true;
  }
  const known = session.project.classes.map(({ name }) => name);
  const named = Object.keys(found.counts.classes);
  if (named.length !== known.length || named.some((name) => !known.includes(name))) {
    setProject(await call("project"));
  }
}

on("saved", ({ counts }) => {
  queue.counts = counts;
  emit("queue");
  refill();
});
on("refused", () => recall().then(() => refill()));
