// The server, and what this browser remembers of itself.

import { randomId } from "./dom.js";

const GONE = "The server is not answering. Start auctive label again, and open its address.";
const given = new URLSearchParams(location.search).get("token");

/** Events: "project", "change" when the outbox or the connection has, "saved" and "refused". */
export const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, act) => events.addEventListener(name, (event) => act(event.detail));

export const session = { project: null, who: null, seat: null, trouble: null };

/** Local storage, where the browser allows it. */
export const stored = {
  get: (name) => attempt(() => JSON.parse(localStorage.getItem(name))),
  set: (name, value) => attempt(() => localStorage.setItem(name, JSON.stringify(value))),
  remove: (name) => attempt(() => localStorage.removeItem(name)),
  names: (start) => attempt(() => Object.keys(localStorage).filter((n) => n.startsWith(start))) ?? [],
};

function attempt(act) {
  try {
    return act();
  } catch {
    return null;
  }
}

// A tab that outlived its server takes the new token from the tab that the next server opens.
const tokenName = () => `${session.project.identity} token`;
const token = () => (session.project && stored.get(tokenName())) ?? given;

export function setProject(project) {
  const first = !session.project;
  session.project = project;
  if (first) {
    stored.set(tokenName(), given);
    session.who = stored.get(`${project.identity} who`) ?? project.who;
    session.seat = stored.get("seat") ?? randomId();
    stored.set("seat", session.seat);
  }
  emit("project", project);
}

export function setName(name) {
  session.who = name;
  stored.set(`${session.project.identity} who`, name);
}

/** The response, or an error. One marked `passing` may not happen if the request is sent again. */
export async function request(path, body) {
  const used = token();
  const options = { headers: { Authorization: `Bearer ${used}` } };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const passing = !response || response.status === 403 || response.status >= 500;
  const said = response && !response.ok && (await response.json().catch(() => null));
  const message = response?.ok ? null : (said?.error ?? GONE);
  setTrouble(passing ? message : null);
  if (message) throw Object.assign(new Error(message), { passing });
  if (!location.search.includes(encodeURIComponent(used))) {
    history.replaceState(null, "", `?token=${encodeURIComponent(used)}${location.hash}`);
  }
  return response;
}

export const call = async (path, body) => (await request(path, body)).json();

function setTrouble(message) {
  if (session.trouble === message) return;
  session.trouble = message;
  emit("change");
}
