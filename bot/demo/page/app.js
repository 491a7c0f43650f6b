// Starts the page, and runs what is around the messages: the channels, "Viewing as", pings and menus.
// The address ends in #channel or #channel/message, so links and the browser's Back button work.

import { notify, startComposer } from "./composer.js";
import { connect } from "./connection.js";
import { byId, element } from "./dom.js";
import { drawLabel } from "./message.js";
import { jumpTo, scrollToEnd, startTimeline } from "./timeline.js";
import { tick } from "./times.js";

const TICK = 250; // milliseconds
const readPings = new Set(JSON.parse(sessionStorage.getItem("readPings")));
let drawnFrame = "";

const showMessages = startTimeline({ press, choose, dismiss: (message) => ask("dismiss", { message: message.id }) });
const request = await connect({
  onView(view) {
    showFrame(view);
    showMessages(view);
  },
  onClose: notify,
});

function ask(kind, details) {
  notify();
  return request(kind, details).catch((error) => notify(error.message));
}

/** Send the id that the control had when it was drawn, whatever has happened to its message since. */
async function press(control, message, values) {
  control.ariaBusy = true;
  await ask("press", { message: message.id, id: control.name, values });
  control.ariaBusy = false;
}

function choose(control, message, menu) {
  const sheet = byId("sheet");
  const draw = (option) =>
    element(
      "button.option",
      { ariaCurrent: Boolean(option.default), onclick: () => press(control, message, [option.value]) },
      element("span", {}, drawLabel(option)),
      option.description && element("small", {}, option.description),
    );
  sheet.replaceChildren(element("h2", {}, menu.placeholder ?? "Make a selection"), ...menu.options.map(draw));
  sheet.onclick = () => sheet.close();
  sheet.showModal();
}

function showFrame({ server, person, channel }) {
  const frame = JSON.stringify([server.channels, person, channel]);
  if (frame === drawnFrame) return;
  drawnFrame = frame;
  const current = server.channels.find(({ id }) => id === channel);
  const title = ({ name, thread }) => (thread ? name : `# ${name}`);
  const unread = ({ pings }) => pings.filter((id) => !readPings.has(`${person}/${id}`));
  for (const id of current.pings) readPings.add(`${person}/${id}`);
  sessionStorage.setItem("readPings", JSON.stringify([...readPings]));

  const drawChannel = (each) =>
    element(
      `a.channel${each.thread ? ".in-channel" : ""}${each.archived ? ".archived" : ""}`,
      { href: `#${each.id}`, ariaCurrent: each === current },
      element("span.label", {}, title(each)),
      unread(each).length && element("span.badge", {}, String(unread(each).length)),
    );
  const [main, ...threads] = server.channels;
  byId("channels").replaceChildren(...[main, ...threads.reverse()].map(drawChannel));
  byId("channel-name").textContent = title(current);
  byId("back").hidden = !current.thread;

  const pinged = server.channels.findLast((each) => unread(each).length);
  byId("ping").hidden = !pinged;
  if (pinged)
    Object.assign(byId("ping"), { href: `#${pinged.id}`, textContent: `You were pinged in ${title(pinged)} ›` });

  if (!byId("person").length) {
    byId("person").append(...server.people.map((id) => new Option(server.users[id], id)));
    byId("server-name").textContent = server.name;
  }
  byId("person").value = person;
}

function showSidebar(shown) {
  document.body.classList.toggle("sidebar-open", shown);
  byId("menu").ariaExpanded = shown;
}

async function open() {
  const [channel, message] = location.hash.slice(1).split("/");
  await ask("open", { person: sessionStorage.getItem("person"), channel });
  if (!message) return;
  history.replaceState(null, "", `#${channel}`); // so that the same link works again
  if (!jumpTo(message)) notify("That message has been moved or deleted.");
}

byId("person").onchange = (event) => {
  sessionStorage.setItem("person", event.target.value);
  open();
};
byId("back").onclick = () => (location.hash = "");
addEventListener("click", (event) =>
  showSidebar(event.target === byId("menu") && byId("menu").ariaExpanded !== "true"),
);
addEventListener("hashchange", open);
setInterval(tick, TICK);
startComposer(request, scrollToEnd);
open();
