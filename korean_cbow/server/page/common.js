// What both halves of the page need. Users' text only ever goes in through textContent.

export const byId = (id) => document.getElementById(id);

export function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// A refusal is thrown with the key of the words for it, and the server's own detail.
export async function post(url, body, signal) {
  const response = await fetch(url, { method: "POST", body, signal });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const words = response.status === 413 ? "tooLarge" : "refused";
  throw Object.assign(new Error(problem.detail), problem, { words });
}
