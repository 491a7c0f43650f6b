// Draws one message, as bot/demo/view.py describes it.

import { element, link, localFile } from "./dom.js";
import { drawEmoji, drawInline, drawMarkdown } from "./markdown.js";
import { drawTime } from "./times.js";

const BUTTON = 2;
const BUTTON_STYLES = { 1: "primary", 2: "secondary", 3: "success", 4: "danger" };
const AVATAR_COLOURS = 5;
const FIELDS_IN_A_ROW = 3;

/** Draw a message. Its controls call `actions.press`, `actions.choose` and `actions.dismiss`. */
export function drawMessage(message, server, actions) {
  const author = server.users[message.author];
  const properties = { id: `message-${message.id}` };
  if (message.newThread) {
    const thread = drawInline(`<#${message.newThread}>`, server);
    return element(
      "article.message.system",
      properties,
      element("div.note", {}, `${author} started a thread: `, thread),
    );
  }
  const embedded = message.embeds.flatMap((embed) => [embed.image?.url, embed.thumbnail?.url]);
  const files = message.attachments.filter((file) => !embedded.some((url) => isAddressOf(file, url)));
  const thread = server.channels.find((channel) => channel.id === message.id);
  const dismiss = element("button.dismiss", { onclick: () => actions.dismiss(message) }, "Dismiss message");
  const command = message.command && element("strong", {}, `/${message.command}`);
  const drawn = element(
    "article.message",
    properties,
    command && element("div.note", {}, `${server.users[message.asker]} used `, command),
    drawHeader(message, server),
    message.loading && element("div.note", {}, `${author} is thinking…`),
    message.content && element("div.content", {}, drawMarkdown(message.content, server)),
    files.map(drawFile),
    message.embeds.map((embed) => drawEmbed(embed, message, server)),
    message.rows.map((row) =>
      element(
        "div.row",
        {},
        row.map((control) => drawControl(control, message, actions)),
      ),
    ),
    thread && element("a.thread", { href: `#${thread.id}` }, `${thread.name} ›`),
    message.private && element("div.note", {}, "Only you can see this · ", dismiss),
  );
  drawn.classList.toggle("private", message.private);
  drawn.classList.toggle("pinged", message.pinged);
  return drawn;
}

const isAddressOf = (file, url) => url === file.url || url === `attachment://${file.filename}`;

function drawHeader(message, server) {
  const name = server.users[message.author];
  const isBot = message.author === server.bot;
  const avatar = isBot
    ? element("img.avatar", { src: "avatar.png", alt: "" })
    : element(`span.avatar.colour-${name.codePointAt(0) % AVATAR_COLOURS}`, { ariaHidden: true }, [...name][0]);
  const time = element("span.sent", {}, drawTime(new Date(message.time), "t"), message.edited && " (edited)");
  return element("header", {}, avatar, element("span.author", {}, name), isBot && element("span.app", {}, "APP"), time);
}

function drawFile(file) {
  const href = localFile(file.url);
  if (file.content_type.startsWith("image/")) return element("div.attachment", {}, drawPicture(file));
  const size = element("small", {}, `${(file.size / 1024).toFixed(1)} KB`);
  return element("div.file", {}, element("a", { href, download: file.filename }, file.filename), size);
}

/** Draw a picture that opens at its full size. */
function drawPicture(file) {
  const src = localFile(file.url);
  return element("a.picture", { href: src, target: "_blank" }, element("img", { src, alt: file.description ?? "" }));
}

function drawEmbed(embed, message, server) {
  const fileAt = ({ url }) => message.attachments.find((file) => isAddressOf(file, url)) ?? { url };
  const title = embed.title && drawInline(embed.title, server);
  const text = element(
    "div",
    {},
    embed.author && element("div.embed-author", {}, embed.author.name),
    title && element("div.title", {}, embed.url ? link("a", embed.url, title) : title),
    embed.description && element("div.description", {}, drawMarkdown(embed.description, server)),
    embed.fields?.length && element("div.fields", {}, drawFields(embed.fields, server)),
  );
  const thumbnail =
    embed.thumbnail && element("img.thumbnail", { src: localFile(fileAt(embed.thumbnail).url), alt: "" });
  const time = embed.timestamp && drawTime(new Date(embed.timestamp), "s");
  const drawn = element(
    "div.embed",
    {},
    element("div.embed-main", {}, text, thumbnail),
    embed.image && drawPicture(fileAt(embed.image)),
    (embed.footer || time) && element("footer", {}, embed.footer?.text, embed.footer && time && " • ", time),
  );
  if (embed.color) drawn.style.borderColor = `#${embed.color.toString(16).padStart(6, "0")}`;
  return drawn;
}

function drawFields(fields, server) {
  const rows = [];
  for (const field of fields) {
    const row = rows.at(-1);
    if (field.inline && row?.[0].inline && row.length < FIELDS_IN_A_ROW) row.push(field);
    else rows.push([field]);
  }
  const draw = ({ name, value }) =>
    element(
      "div.field",
      {},
      element("strong", {}, drawInline(name, server)),
      element("div.value", {}, drawMarkdown(value, server)),
    );
  return rows.map((row) => element("div.field-row", {}, row.map(draw)));
}

/** Draw the emoji and the label of a button or of a menu's option. */
export function drawLabel({ emoji, label }) {
  const picture = emoji && (emoji.id ? drawEmoji(emoji.name, emoji.id) : element("span", {}, emoji.name));
  return [picture, label && element("span.label", {}, label)];
}

function drawControl(control, message, actions) {
  if (control.url) return link("a.button.secondary.link", control.url, drawLabel(control));
  const properties = { disabled: Boolean(control.disabled), name: control.custom_id };
  if (control.type === BUTTON) {
    properties.onclick = (event) => actions.press(event.currentTarget, message);
    return element(`button.button.${BUTTON_STYLES[control.style]}`, properties, drawLabel(control));
  }
  properties.onclick = (event) => actions.choose(event.currentTarget, message, control);
  properties.ariaHasPopup = "dialog";
  const chosen = control.options.find((option) => option.default);
  return element(
    "button.select",
    properties,
    drawLabel(chosen ?? { label: control.placeholder ?? "Make a selection" }),
  );
}
