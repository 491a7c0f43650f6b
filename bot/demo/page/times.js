// Draws Discord's timestamps in the reader's time zone, and keeps the relative ones ticking.

import { element } from "./dom.js";

const DATE = { year: "numeric", month: "long", day: "numeric" };
const SHORT_DATE = { year: "numeric", month: "2-digit", day: "2-digit" };
const TIME = { hour: "numeric", minute: "2-digit" };
const SECONDS = { ...TIME, second: "2-digit" };
const STYLES = {
  t: TIME,
  T: SECONDS,
  d: SHORT_DATE,
  D: DATE,
  f: { ...DATE, month: "short", ...TIME },
  F: { weekday: "long", ...DATE, ...TIME },
  s: { ...SHORT_DATE, ...TIME },
  S: { ...SHORT_DATE, ...SECONDS },
};
const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60, second: 1 };
const relative = new Intl.RelativeTimeFormat("en-US");

function fromNow(date) {
  const seconds = (date - Date.now()) / 1000;
  const unit = Object.keys(UNITS).find((name) => Math.abs(seconds) >= UNITS[name]) ?? "second";
  return relative.format(Math.round(seconds / UNITS[unit]), unit);
}

export function drawTime(date, style = "f") {
  const properties = { dateTime: date.toISOString() };
  if (style === "R") return element("time.relative", properties, fromNow(date));
  return element("time", properties, date.toLocaleString("en-US", STYLES[style]));
}

export function tick() {
  for (const time of document.querySelectorAll("time.relative")) {
    const text = fromNow(new Date(time.dateTime));
    if (time.textContent !== text) time.textContent = text;
  }
}
