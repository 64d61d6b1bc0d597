// A key presses the control that bears it in `data-key`, so keys, mouse and plain forms do the same things.

import * as queue from "./queue.js";
import * as reading from "./reading.js";
import { dismissRefusals, say } from "./status.js";

const TYPING = "input:not([type=checkbox]), textarea, select";
const REPEATABLE = ["j", "k"];
const search = document.querySelector(".filters input");

// Whether this press or click may decide what its control belongs to.
export function isDeliberate(event, control) {
  const pane = reading.paneOf(control);
  if (!pane || (pane.wasSeenBy(event) && reading.item.wasSeenBy(event))) return true;
  pane.wasHurried();
  say("Too quick: nothing was decided. Press it again.");
  return false;
}

export function onKey(event) {
  const { key, target } = event;
  const hasCommand = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  if (key === "Escape") {
    if (!openDialog()) escape(target);
  } else if (key === "Enter") {
    if (event.repeat && (hasCommand || !target.matches("textarea"))) event.preventDefault();
    else if (hasCommand) submitEditor(event);
  } else if (key.length === 1 && key !== " " && !hasCommand && !event.altKey && !target.matches(TYPING)) {
    // Caps Lock must not turn one decision into a bulk one.
    onCharacter(event, event.shiftKey ? key.toUpperCase() : key.toLowerCase());
  }
}

function onCharacter(event, name) {
  if (event.repeat && !REPEATABLE.includes(name)) {
    event.preventDefault();
  } else if (openDialog()) {
    pressInDialog(event, name, openDialog());
  } else if (name === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (name === "x") {
    queue.rowOf(reading.current())?.querySelector("input")?.click();
  } else {
    press(event, controlFor(name, document));
  }
}

function openDialog() {
  return document.querySelector(":popover-open");
}

function submitEditor(event) {
  const form = event.target.closest("#editor form");
  if (!form) return;
  event.preventDefault();
  form.requestSubmit();
}

function escape(target) {
  if (target.matches(TYPING)) (document.querySelector(".sheet") ?? document.getElementById("content-start")).focus();
  else dismissRefusals();
}

function pressInDialog(event, name, dialog) {
  const control = controlFor(name, dialog);
  if (control) press(event, control);
  else if (name === "?" && dialog.id === "help") dialog.hidePopover();
  else dialog.querySelector("input[name=reason]")?.focus();
}

function controlFor(name, within) {
  return [...within.querySelectorAll(`[data-key="${CSS.escape(name)}"]`)].find((each) => each.checkVisibility());
}

function press(event, control) {
  if (!control) return;
  event.preventDefault();
  const pane = reading.paneOf(control);
  if (pane && reading.onScreen() !== reading.current()) return;
  if (pane && control.form && control.type === "submit") {
    if (!isDeliberate(event, control)) return;
    if (!isInSight(control)) {
      control.scrollIntoView({ block: "center" });
      pane.wasHurried();
      return say("That was out of sight. Press it again to decide.");
    }
  }
  control.click();
  if (control.matches("summary")) control.parentElement.scrollIntoView({ block: "nearest" });
}

function isInSight(control) {
  const { x, y, width, height } = control.getBoundingClientRect();
  return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}
