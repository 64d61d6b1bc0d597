// Sends decisions and takes them back. The next proposal opens at once; a refusal follows if one comes.

import * as queue from "./queue.js";
import * as reading from "./reading.js";
import { send } from "./server.js";
import { refuse, say } from "./status.js";

const undoForm = document.getElementById("undo");
// The receipts of each decision, latest last.
const decisions = undoForm.hidden ? [] : [new FormData(undoForm).getAll("receipt")];
let lastDecision = Promise.resolve();
let undoing = false;

export function decide(form, button) {
  return (lastDecision = submit(form, button));
}

async function submit(form, button) {
  const id = reading.onScreen();
  const fields = new URLSearchParams(new FormData(form, button));
  const ids = [id, ...fields.getAll("duplicate")];
  const answer = send(form.action, fields).catch((error) => unanswered(error, ids));
  if ("keepsText" in form.dataset) {
    // Moving on would lose what was typed, if it were refused.
    reading.hold();
    const { refusals } = await answer;
    if (refusals[id] && form.isConnected) return refuseInPlace(form, refusals[id]);
  }
  undoForm.hidden = false;
  const reported = answer.then(report);
  leave(ids, reported).catch((error) => refuse(error.message));
  await reported;
}

export async function undo() {
  if (undoing) return;
  undoing = true;
  reading.hold();
  await Promise.allSettled([lastDecision]);
  const receipts = decisions.pop() ?? [];
  const ids = receipts.map((receipt) => receipt.split("@")[0]);
  try {
    const fields = new URLSearchParams(receipts.map((receipt) => ["receipt", receipt]));
    const answer = ids.length ? await send(undoForm.action, fields) : { waiting: [] };
    if (ids.length) await report(answer);
    await reading.show(ids.find((id) => answer.waiting.includes(id)) ?? reading.current());
  } catch (error) {
    decisions.push(receipts);
    reading.release();
    throw error;
  } finally {
    undoing = false;
  }
}

async function leave(ids, reported) {
  const next = queue.following(ids[0]).find((id) => !ids.includes(id));
  const isShown = reading.current() === ids[0];
  queue.remove(ids);
  reading.forget(ids);
  if (!isShown) return;
  if (!next && !queue.first()) {
    reading.hold();
    await reported;
    if (!queue.first()) await queue.load("");
  }
  await reading.show(next ?? queue.first());
}

async function report({ summary, refusals, receipts, waiting, total }) {
  if (receipts.length) decisions.push(receipts);
  undoForm.hidden = !decisions.length;
  say(summary);
  for (const [id, refusal] of Object.entries(refusals)) refuse(refusal, id);
  if (total !== undefined) queue.setTotal(total);
  reading.forget(waiting);
  await queue.restore(waiting);
}

function unanswered(error, ids) {
  const refusals = { [ids[0]]: `${error.message} This may not have been saved.` };
  return { summary: "", refusals, receipts: [], waiting: ids.filter(queue.rowOf) };
}

function refuseInPlace(form, refusal) {
  Object.assign(form.querySelector("[role=alert]"), { textContent: refusal, hidden: false });
  form.closest("[popover]")?.togglePopover(true);
  reading.release();
}
