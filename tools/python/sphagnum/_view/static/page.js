// What the page's modules share.

export const byId = (id) => document.getElementById(id);

/** Text is never taken for markup. */
export function element(tag, text = '', className = '') {
  return Object.assign(document.createElement(tag), {textContent: text, className});
}

export const shortNumber = (value, digits = 6) => String(Number(value.toPrecision(digits)));

/** Throws with the server's own words if it refuses. */
export async function ask(route, query = {}) {
  const response = await fetch(`${route}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error('The viewer does not answer. The page goes on when it is started again.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Returns whether `value` differs from the last one given with this key. */
export const hasChanged = ((known) => (key, value) => {
  const text = JSON.stringify(value);
  return known.get(key) !== text && known.set(key, text) !== undefined;
})(new Map());
