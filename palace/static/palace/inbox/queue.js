// The list on the left: oldest first, then what was skipped.

import { rowsAfter } from "./server.js";

const ROWS_AHEAD = 10;

const list = document.getElementById("rows");
const moreLink = document.getElementById("more");
// Decided rows stay here, out of the list, so that an undo can put them back.
const known = new Map([...list.children].map((row) => [row.dataset.id, row]));
let lastLoaded = list.lastElementChild?.dataset.id ?? "";
let skips = 0;

export const rowOf = (id) => known.get(id);
export const first = () => list.firstElementChild?.dataset.id;
export const titleOf = (id) => rowOf(id)?.querySelector(".title").textContent ?? id;
export const hasMore = () => !moreLink.hidden;
export const tickBoxes = () => [...list.querySelectorAll("input")];

export function previous(id) {
  return rowOf(id)?.previousElementSibling?.dataset.id;
}

export function following(id) {
  const ids = [...list.children].map((row) => row.dataset.id);
  return ids.slice(ids.indexOf(id) + 1);
}

export function select(id) {
  // A row that an undo put back may still carry its mark.
  for (const link of list.querySelectorAll("[aria-current]")) link.removeAttribute("aria-current");
  const row = rowOf(id);
  if (!row?.isConnected) return;
  row.querySelector("a").setAttribute("aria-current", "true");
  // On a phone the list is below the proposal, and must not pull the page down to it.
  if (getComputedStyle(list.parentElement).overflowY === "auto") row.scrollIntoView({ block: "nearest" });
}

export function markAlike(ids) {
  for (const row of list.children) row.classList.toggle("alike", ids.includes(row.dataset.id));
}

export function remove(ids) {
  for (const id of ids) rowOf(id)?.remove();
}

export async function restore(ids) {
  for (const row of ids.map(rowOf).filter(Boolean)) place(row);
  if (!ids.every(rowOf)) await load("");
}

export function skip(id) {
  const row = rowOf(id);
  if (!row?.isConnected) return;
  row.dataset.order = `skipped ${String((skips += 1)).padStart(9, "0")}`;
  row.classList.add("skipped");
  place(row);
}

export function setTotal(total) {
  document.getElementById("total").textContent = total;
}

export async function keepAhead(id) {
  const ahead = following(id).filter((each) => !rowOf(each).classList.contains("skipped"));
  if (hasMore() && ahead.length < ROWS_AHEAD) await load();
}

export async function load(after = lastLoaded) {
  const { html, total, more } = await rowsAfter(after);
  const arrived = Object.assign(document.createElement("ol"), { innerHTML: html });
  lastLoaded = arrived.lastElementChild?.dataset.id ?? after;
  // With the list empty, a known row that is still waiting was reopened by someone else.
  const rows = [...arrived.children].filter((row) => !first() || !known.has(row.dataset.id));
  for (const row of rows) {
    known.set(row.dataset.id, row);
    place(row);
  }
  moreLink.hidden = !more;
  setTotal(total);
}

function place(row) {
  const later = [...list.children].find((other) => other.dataset.order > row.dataset.order);
  list.insertBefore(row, later ?? null);
}
