// The proposal on screen and its look-alikes. The next ones are fetched ahead, and checked again once shown.

import { Pane } from "./pane.js";
import * as queue from "./queue.js";
import { part, settled } from "./server.js";

const FETCHED_AHEAD = 2;
const MOST_KEPT = 20;
const RETRY_MS = 700;

export const item = new Pane("item");
const alikes = new Pane("look-alikes");
const kept = new Map();
let wanted = onScreen();
let visits = 0;

export const current = () => wanted;
export const paneOf = (element) => [item, alikes].find((pane) => pane.element.contains(element));

export function onScreen() {
  return item.element.firstElementChild?.dataset.id;
}

export function hold() {
  for (const pane of [item, alikes]) pane.hold();
}

export function release() {
  for (const pane of [item, alikes]) pane.release();
}

export function forget(ids) {
  for (const id of ids) kept.delete(`${id} item`);
}

export async function show(id) {
  if (id !== onScreen() && item.element.querySelector("[data-decided]")) queue.remove([onScreen()]);
  const visit = (visits += 1);
  wanted = id;
  queue.select(id);
  setAddress(id);
  item.hold();
  putAlikes("");
  const html = id ? (kept.get(`${id} item`) ?? (await fetchItem(id))) : "";
  if (visit !== visits) return;
  putItem(html);
  putAlikes(kept.get(`${id} look-alikes`) ?? "");
  document.getElementById("all-done").hidden = Boolean(id);
  document.getElementById("reading").scrollTop = 0;
  scrollTo(0, 0);
  if (id) refresh(id, visit).catch(() => {});
}

export function start() {
  if (!wanted) return;
  release();
  afterItem();
  afterAlikes();
  queue.select(wanted);
  if (isComparing()) refreshAlikes(wanted, visits).catch(() => {});
  fetchAhead(wanted, visits).catch(() => {});
}

// What was fetched ahead knows nothing of the decisions made since.
async function refresh(id, visit) {
  await settled();
  if (visit !== visits) return;
  refreshAlikes(id, visit).catch(() => {});
  const html = await fetchPart(id, "item");
  const isInUse = item.element.querySelector(":popover-open");
  if (visit === visits && !item.holds(html) && !isInUse) putItem(html);
  await fetchAhead(id, visit);
}

async function refreshAlikes(id, visit) {
  while (visit === visits) {
    const html = await fetchPart(id, "look-alikes");
    if (visit !== visits) return;
    if (!alikes.holds(html)) putAlikes(html);
    if (!isComparing()) return;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function fetchAhead(id, visit) {
  if (visit === visits) await queue.keepAhead(id);
  for (const name of ["item", "look-alikes"]) {
    for (const next of queue.following(id).slice(0, FETCHED_AHEAD)) {
      if (visit === visits && !kept.has(`${next} ${name}`)) await fetchPart(next, name);
    }
  }
}

async function fetchItem(id) {
  try {
    return await fetchPart(id, "item");
  } catch (error) {
    // It is on screen already, so the reviewer can try their decision again.
    if (id === wanted && id === onScreen()) release();
    throw error;
  }
}

async function fetchPart(id, name) {
  const html = await part(id, name);
  kept.delete(`${id} ${name}`);
  kept.set(`${id} ${name}`, html);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  return html;
}

function putItem(html) {
  item.put(html);
  afterItem();
}

function putAlikes(html) {
  alikes.put(html);
  afterAlikes();
}

function afterItem() {
  const sheet = item.element.querySelector(".sheet");
  if (!document.activeElement.matches("input[type=search], select")) sheet?.focus({ preventScroll: true });
  pointToMore();
}

function afterAlikes() {
  queue.markAlike([...alikes.element.querySelectorAll("[data-alike]")].map((card) => card.dataset.alike));
}

function isComparing() {
  return Boolean(alikes.element.querySelector("[data-comparing]"));
}

// Blank lines could push the rest of a proposal out of sight.
export function pointToMore() {
  const hint = item.element.querySelector(".more-below");
  const end = item.element.querySelector(".raw");
  if (hint) hint.hidden = end.getBoundingClientRect().top <= hint.parentElement.getBoundingClientRect().top + 16;
}

function setAddress(id) {
  const address = new URL(location);
  address.searchParams.delete("undo");
  if (id) address.searchParams.set("id", id);
  else address.searchParams.delete("id");
  history.replaceState(null, "", address);
}
