// A part of the screen that knows whether the reviewer has had the time to see it.

// Longer than the gap within a double click or a double key press, and too short to be in anyone's way.
const GLANCE_MS = 250;

export class Pane {
  #html = null;
  #version = 0;
  #seenAt = Infinity;
  #timer;

  constructor(id) {
    this.element = document.getElementById(id);
  }

  holds(html) {
    return html === this.#html;
  }

  wasSeenBy(event) {
    return event.timeStamp >= this.#seenAt;
  }

  // Nothing in the pane can be decided until `put` or `release`.
  hold() {
    clearTimeout(this.#timer);
    this.#version += 1;
    this.#seenAt = Infinity;
    this.element.setAttribute("aria-disabled", "true");
  }

  put(html) {
    this.element.innerHTML = this.#html = html;
    this.release();
  }

  release() {
    this.hold();
    const version = this.#version;
    // The clock starts with the frame that paints it.
    requestAnimationFrame(() => version === this.#version && this.#startGlance());
  }

  // A key that came too early restarts the clock, so that drumming on it decides nothing.
  wasHurried() {
    if (this.#seenAt !== Infinity) this.#startGlance();
  }

  #startGlance() {
    clearTimeout(this.#timer);
    this.#seenAt = performance.now() + GLANCE_MS;
    this.#timer = setTimeout(() => this.element.removeAttribute("aria-disabled"), GLANCE_MS + 1);
  }
}
