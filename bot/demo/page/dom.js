// Helpers for building the page. Text only ever becomes a text node, so nothing that anyone types can become HTML.

export const byId = (id) => document.getElementById(id);

/** Make an element from "tag.class.class", its properties and its children. Empty children are left out. */
export function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Return where the demo serves a file from Discord's file server. */
export const localFile = (url) => `cdn${new URL(url).pathname}`;

/** Make a link. One to a channel or a message stays in the page. */
export function link(name, url, ...children) {
  const place = url.match(/^https:\/\/discord\.com\/channels\/[^/]+\/(\d+(?:\/\d+)?)$/)?.[1];
  if (place) return element(name, { href: `#${place}` }, ...children);
  const properties = /^https?:\/\//.test(url) ? { href: url, target: "_blank", rel: "noreferrer" } : {};
  return element(name, properties, ...children);
}
