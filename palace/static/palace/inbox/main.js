// Turns the inbox's plain links and forms into a desk with no page loads.

import { decide, undo } from "./deciding.js";
import { isDeliberate, onKey } from "./keys.js";
import * as queue from "./queue.js";
import * as reading from "./reading.js";
import { settled } from "./server.js";
import { refuse } from "./status.js";

const LOOK_FOR_NEW_MS = 15_000;

const desk = document.getElementById("desk");
const tickAll = document.getElementById("tick-all");

const MOVES = {
  next: (id) => queue.following(id)[0],
  previous: queue.previous,
  skip(id) {
    const next = queue.following(id)[0];
    queue.skip(id);
    return next ?? queue.first();
  },
};

function attempt(work) {
  work.catch((error) => refuse(error.message));
}

function onClick(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.dataset.move) {
    const id = MOVES[link.dataset.move](reading.current());
    if (id) attempt(reading.show(id));
  } else if (link.id === "more") {
    attempt(queue.load());
  } else if (link.closest("#rows, #refusals")) {
    attempt(reading.show(new URL(link.href).searchParams.get("id")));
  } else {
    return;
  }
  event.preventDefault();
}

function onSubmit(event) {
  const form = event.target;
  if (form.id !== "undo" && !reading.paneOf(form)) return;
  event.preventDefault();
  if (form.id === "undo") attempt(undo());
  else if (isDeliberate(event, form)) attempt(decide(form, event.submitter));
}

function onChange({ target }) {
  if (target === tickAll) for (const box of queue.tickBoxes()) box.checked = tickAll.checked;
  else if (target.matches(".filters select")) target.form.submit();
}

async function lookForNew() {
  if (document.hidden || queue.hasMore()) return;
  await settled();
  await (queue.first() ? queue.load() : queue.load(""));
  if (!reading.current() && queue.first()) await reading.show(queue.first());
}

desk.classList.add("scripted");
tickAll?.removeAttribute("hidden");
desk.addEventListener("click", onClick);
desk.addEventListener("submit", onSubmit);
desk.addEventListener("change", onChange);
addEventListener("keydown", onKey);
for (const name of ["scroll", "resize"]) addEventListener(name, reading.pointToMore, true);
setInterval(() => lookForNew().catch(() => {}), LOOK_FOR_NEW_MS);
reading.start();
