// Every request that the inbox makes. Decisions are sent one at a time, in the order they were made.

const { parts, query, token } = document.getElementById("desk").dataset;

let lastDecision = Promise.resolve();
let unsent = 0;

async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("Palace did not answer. Check that the server is running.");
  });
  if (response.redirected) throw new Error("You are signed out. Reload the page to sign in.");
  if (!response.ok) throw new Error(`Palace answered with error ${response.status}. Reload the page.`);
  return response;
}

export async function part(id, name) {
  return (await ask(`${parts}${id}/${name}/?${query}`)).text();
}

export async function rowsAfter(id) {
  return (await ask(`${parts}rows/?${query}&after=${id}`)).json();
}

export function send(url, fields) {
  unsent += 1;
  const answer = lastDecision.then(async () => {
    const headers = { Accept: "application/json", "X-CSRFToken": token };
    return (await ask(url, { method: "POST", headers, body: fields })).json();
  });
  lastDecision = answer.catch(() => {}).finally(() => (unsent -= 1));
  return answer;
}

export async function settled() {
  while (unsent) await lastDecision;
}

addEventListener("beforeunload", (event) => unsent && event.preventDefault());
