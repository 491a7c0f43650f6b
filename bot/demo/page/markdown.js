// Draws Discord's Markdown. It differs from the usual kind: every line break counts, and a quote ends with its line.

import { element, link } from "./dom.js";
import { drawTime } from "./times.js";

export const drawEmoji = (name, id) => element("img.emoji", { src: `cdn/emojis/${id}.png`, alt: name });

const mention = (text) => element("span.mention", {}, text);
const styled = (tag) => (server, text) => element(tag, {}, drawInline(text, server));

function drawPlace(server, channelId, messageId) {
  const name = server.channels.find((channel) => channel.id === channelId)?.name ?? "unknown";
  const href = messageId ? `#${channelId}/${messageId}` : `#${channelId}`;
  return element("a.mention", { href }, `#${name}`, messageId && " › 💬");
}

function drawSpoiler(server, text) {
  const reveal = (event) => event.currentTarget.classList.add("revealed");
  return element("span.spoiler", { tabIndex: 0, onclick: reveal, onfocus: reveal }, drawInline(text, server));
}

// Each rule is a pattern, and what to draw from its groups. The first that fits is used.
const INLINE = [
  [/\\([^\p{L}\p{N}\s])/uy, (_, character) => character],
  [/(``?)(.+?)\1(?!`)/sy, (_, _ticks, code) => element("code", {}, code)],
  [/<a?:(\w+):(\d+)>/y, (_, name, id) => drawEmoji(name, id)],
  [/<@!?(\d+)>/y, (server, id) => mention(`@${server.users[id] ?? "unknown-user"}`)],
  [/<@&(\d+)>/y, (server, id) => mention(`@${server.roles[id]?.replace(/^@/, "") ?? "unknown-role"}`)],
  [/<#(\d+)>/y, drawPlace],
  [/<(\/[\w -]+):\d+>/y, (_, command) => mention(command)],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (_, seconds, style) => drawTime(new Date(seconds * 1000), style)],
  [
    /\[((?:\\.|[^\\[\]])+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y,
    (server, text, url) => link("a", url, drawInline(text, server)),
  ],
  [/https:\/\/discord\.com\/channels\/[^/\s]+\/(\d+)(?:\/(\d+))?/y, drawPlace],
  [/<(https?:\/\/[^\s>]+)>/y, (_, url) => link("a", url, url)],
  [/(https?:\/\/[^\s<]*[^\s<.,:;"')\]])/y, (_, url) => link("a", url, url)],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/sy, styled("strong")],
  [/__((?:\\.|[^\\])+?)__(?!_)/sy, styled("u")],
  [/\*(?=\S)((?:\\.|\*\*|[^\\*])+?)(?<=\S)\*(?!\*)/sy, styled("em")],
  [/\b_((?:\\.|[^\\_])+?)_\b/sy, styled("em")],
  [/~~((?:\\.|[^\\])+?)~~/sy, styled("s")],
  [/\|\|((?:\\.|[^\\])+?)\|\|/sy, drawSpoiler],
  [/(.[^\\`<[h*_~|]*)/sy, (_, text) => text],
];

const unmarked = (lines, mark) => lines.replace(mark, "").replace(/\n$/, "");
const BLOCKS = [
  [/```(?:\w*\n)?(.+?)\n?```\n?/sy, (_, code) => element("pre", {}, code)],
  [/#{1,3} +(.+)\n?/y, styled("h3")],
  [/-# +(.+)\n?/y, styled("small")],
  [/>>> (.+)/sy, (server, text) => element("blockquote", {}, drawMarkdown(text, server))],
  [/((?:> .*\n?)+)/y, (server, lines) => element("blockquote", {}, drawMarkdown(unmarked(lines, /^> /gm), server))],
  [/((?:[-*] .+\n?)+)/y, (server, lines) => element("ul", {}, drawItems(lines, server))],
  [/((?:\d+\. .+\n?)+)/y, (server, lines) => element("ol", { start: parseInt(lines) }, drawItems(lines, server))],
  // A paragraph runs up to a line that begins another kind of block.
  [/(.*?)(?:\n(?=```|#{1,3} |-# |>>> |> |[-*] |\d+\. )|$)/sy, styled("p")],
];

function drawItems(lines, server) {
  return unmarked(lines, /^\S+ /gm)
    .split("\n")
    .map((item) => styled("li")(server, item));
}

function drawBy(rules, text, server) {
  const drawn = [];
  for (let position = 0; position < text.length;) {
    for (const [pattern, draw] of rules) {
      pattern.lastIndex = position;
      const match = pattern.exec(text);
      if (!match) continue;
      position += match[0].length;
      drawn.push(draw(server, ...match.slice(1)));
      break;
    }
  }
  return drawn;
}

export const drawInline = (text, server) => drawBy(INLINE, text, server);
export const drawMarkdown = (text, server) => drawBy(BLOCKS, text.trim(), server);
