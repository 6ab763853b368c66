// Answers on their way to disk. They are sent in order, and kept in the browser until the server
// has them. Each has a key, so sending one twice, or from two tabs, records it once.

import { randomId } from "./dom.js";
import { call, emit, session, stored } from "./session.js";

const RETRY_MS = 1000;
const PAINT_MS = 25;
const prefix = () => `${session.project.identity} outbox `;

export const outbox = [];
let sending = false;
let clock = 0;

/** `action` is "label", "skip" or "undo". */
export function send(action, details) {
  clock = Math.max(clock + 1, Date.now());
  const item = { action, ...details, who: session.who, key: `${clock}-${randomId()}` };
  stored.set(prefix() + item.key, item);
  outbox.push(item);
  emit("change");
  // Once the next row is painted, since a refit on this machine would compete with that.
  setTimeout(flush, PAINT_MS);
}

/** Take up what an earlier visit could not send. */
export function resume() {
  outbox.push(...stored.names(prefix()).sort().map(stored.get).filter(Boolean));
  emit("change");
  return flush();
}

/** Resolves once all is saved or the server has failed, so that what is read next is up to date. */
export async function settled() {
  while (outbox.length && !session.trouble) await pause(20);
}

async function flush() {
  if (sending) return;
  sending = true;
  while (outbox.length) {
    const item = outbox[0];
    const { error, counts } = await call(item.action, { ...item, seat: session.seat }).catch((error) => ({ error }));
    // Only a refusal is final. A connection that breaks in mid-answer leaves `passing` unset.
    if (error && error.passing !== false) {
      await pause(RETRY_MS);
      continue;
    }
    outbox.shift();
    stored.remove(prefix() + item.key);
    emit(error ? "refused" : "saved", { item, error, counts });
    emit("change");
  }
  sending = false;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
