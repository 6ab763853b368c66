// Elements are built from nodes and strings, never from markup, so that cells stay text.

export const $ = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  return fill(element, ...children);
}

/** Replace an element's children. Lists are flattened, and false and null left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const number = new Intl.NumberFormat("en-GB").format;
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const hint = (text) => el("p", { className: "hint" }, text);
export const kbd = (key) => key && el("kbd", {}, key.toUpperCase());
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Wrap a loader, so that a slow answer to an old question never replaces a newer one. */
export function latestOnly(load, show, fail) {
  let turn = 0;
  return async (...given) => {
    const mine = ++turn;
    try {
      const found = await load(...given);
      if (mine === turn) show(found, ...given);
    } catch (error) {
      if (mine === turn) fail(error);
    }
  };
}
