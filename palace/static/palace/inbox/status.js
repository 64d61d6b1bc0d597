// The bar at the bottom. A refusal stays until it is dismissed, since the reviewer has moved on by then.

import { titleOf } from "./queue.js";

const refusals = document.getElementById("refusals");

export function say(text) {
  document.getElementById("status").textContent = text;
}

export function refuse(text, id) {
  const notice = make("p", { className: "notice bad" });
  if (id) notice.append(make("a", { href: `?id=${id}`, textContent: titleOf(id) }));
  notice.append(text, make("button", { className: "button quiet", textContent: "Dismiss" }));
  refusals.append(notice);
}

export function dismissRefusals() {
  refusals.replaceChildren();
}

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

refusals.addEventListener("click", (event) => event.target.closest("a, button")?.closest("p").remove());
