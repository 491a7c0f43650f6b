// The box that messages and commands are typed in, with its list of suggestions and its line for errors.

import { byId, element } from "./dom.js";

const box = byId("box");
const list = byId("suggestions");

/** Show an error above the box, or with no text, clear it. */
export function notify(text = "") {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}

export function startComposer(request, onSend) {
  let suggestions = [];
  let highlighted = -1;
  let latest = 0; // numbers the requests for suggestions, so that a late answer is dropped

  function show(offered, index = -1) {
    [suggestions, highlighted] = [offered, index];
    const draw = ({ label, detail, line }, position) =>
      element(
        "div.option",
        { role: "option", ariaSelected: position === index, onclick: () => write(line) },
        element("span", {}, label),
        detail && element("small", {}, detail),
      );
    list.replaceChildren(...offered.map(draw));
    list.hidden = !offered.length;
    list.children[Math.max(index, 0)]?.scrollIntoView({ block: "nearest" });
  }

  function close() {
    latest++;
    show([]);
  }

  async function changed() {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
    notify();
    if (!box.value.trimStart().startsWith("/")) return close();
    const number = ++latest;
    const offered = await request("suggest", { text: box.value }).catch(() => []);
    if (number === latest) show(offered);
  }

  function write(line) {
    box.value = line;
    box.focus();
    changed();
  }

  async function send() {
    const typed = box.value;
    if (!typed.trim()) return;
    write("");
    onSend();
    try {
      await request("send", { text: typed.trim() });
    } catch (error) {
      if (!box.value) write(typed);
      notify(error.message);
    }
  }

  box.oninput = changed;
  box.onblur = close;
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    const isTab = event.key === "Tab" && !event.shiftKey;
    // Enter completes a command's name, but sends a command that is whole.
    const completes = highlighted >= 0 || suggestions[0]?.label.startsWith(box.value.trim() || " ");
    const isWhole = suggestions[0]?.label === box.value.trim();
    if (event.key === "Escape") close();
    else if (step && suggestions.length) {
      show(suggestions, (Math.max(highlighted, step < 0 ? 0 : -1) + step + suggestions.length) % suggestions.length);
    } else if (suggestions.length && (isTab || (isEnter && completes && !isWhole))) {
      write(suggestions[Math.max(highlighted, 0)].line);
    } else if (isEnter) send();
    else return;
    event.preventDefault();
  };
  // A press on the list or on a button leaves the keyboard in the box.
  byId("composer").onmousedown = (event) => {
    if (event.target !== box) event.preventDefault();
  };
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  byId("commands").onclick = () => (list.hidden ? write(box.value || "/") : close());
}
