// The list of messages. It redraws those that change, and keeps still whatever the reader is looking at.

import { byId } from "./dom.js";
import { drawMessage } from "./message.js";

const NEAR_THE_END = 40; // pixels
const CLICK_FOLLOWS_WITHIN = 100; // milliseconds after a finger is lifted

// The scroller is laid out from the bottom: its scrollTop is 0 at the latest message, and negative above.
const scroller = byId("scroller");
const list = byId("messages");
const nodeOf = (id) => byId(`message-${id}`);

export function scrollToEnd() {
  scroller.scrollTop = 0;
}

/** Scroll to a message and flash it. Return whether it exists. */
export function jumpTo(id) {
  const node = nodeOf(id);
  node?.scrollIntoView({ block: node.offsetHeight > scroller.clientHeight ? "end" : "center" });
  node?.animate({ backgroundColor: ["#5865f255", "transparent"] }, 2000);
  return Boolean(node);
}

/** Return a function that shows a view. While a control is held down, views wait, so that it stays under the finger. */
export function startTimeline(actions) {
  let held = null;
  let releasing = null;
  let place = null;

  function release() {
    const views = held ?? [];
    held = null;
    views.forEach(show);
  }

  function show(view) {
    if (held) return held.push(view);
    const moved = place !== `${view.person}/${view.channel}`;
    const isAnswered = view.changed.some((message) => message.asker === view.person && !nodeOf(message.id));
    place = `${view.person}/${view.channel}`;
    if (moved || isAnswered || scroller.scrollTop > -NEAR_THE_END) {
      redraw(view, actions);
      scrollToEnd();
    } else {
      keepingStill(() => redraw(view, actions));
    }
  }

  list.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.target.closest("button:enabled, a")) return;
    clearTimeout(releasing);
    held ??= [];
  });
  addEventListener("pointerup", () => (releasing = setTimeout(release, CLICK_FOLLOWS_WITHIN)));
  for (const type of ["click", "pointercancel", "contextmenu", "blur"]) addEventListener(type, release);
  return show;
}

/** Make a change, and keep the bottom of the lowest message in view where it is, since its buttons are there. */
function keepingStill(change) {
  const bottom = scroller.getBoundingClientRect().bottom;
  const edges = [...list.children].map((node) => ({ id: node.id, y: node.getBoundingClientRect().bottom }));
  const candidates = [...edges.filter(({ y }) => y <= bottom).reverse(), ...edges.filter(({ y }) => y > bottom)];
  change();
  const anchor = candidates.find(({ id }) => byId(id));
  if (anchor) scroller.scrollTop += byId(anchor.id).getBoundingClientRect().bottom - anchor.y;
}

function redraw({ server, order, changed }, actions) {
  const wanted = new Set(order.map((id) => `message-${id}`));
  for (const node of [...list.children]) if (!wanted.has(node.id)) node.remove();
  for (const message of changed) {
    const [old, drawn] = [nodeOf(message.id), drawMessage(message, server, actions)];
    if (old) replace(old, drawn);
    else list.insertBefore(drawn, order.slice(order.indexOf(message.id)).map(nodeOf).find(Boolean) ?? null);
  }
}

/** Replace a message. The keyboard's focus passes to the same kind of control, and never to another in its place. */
function replace(old, drawn) {
  const kindOf = (control) => control.name?.split(":", 2).join();
  const focused = old.contains(document.activeElement) && kindOf(document.activeElement);
  old.replaceWith(drawn);
  const alike = [...drawn.querySelectorAll("button")].filter((control) => kindOf(control) === focused);
  if (focused && alike.length === 1) alike[0].focus({ preventScroll: true });
}
