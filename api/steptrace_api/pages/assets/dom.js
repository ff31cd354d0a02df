export const $ = (selector) => document.querySelector(selector);

/** An element with these properties. Strings among the children stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);

/** "learning_rate" and "tied-vote" as they are written in a form. */
export const inWords = (name) =>
  name.replace(/[-_]/g, " ").replace(/^[a-z](?=[a-z]{2}| )/, (first) => first.toUpperCase());
