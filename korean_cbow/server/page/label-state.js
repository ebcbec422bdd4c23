// Talking to the labelling server. Nothing shows as answered until the server has saved it.

import { byId, make, OFFLINE, post, say, tinted } from "./common.js";

const POLL_MS = 700;
const listeners = [];
let [timer, isSaving, turn] = [null, false, 0];
export let state = null;

export const onState = (listener) => listeners.push(listener);

// The answer, or null once the problem is on the page.
export async function call(route, body = {}, read = (response) => response.json()) {
  try {
    return await read(await post(route, JSON.stringify(body)));
  } catch (error) {
    say(byId("problem"), error.detail ?? error.words ?? OFFLINE).dataset.status = error.status;
    return null;
  }
}

// A change. A key pressed while it is being saved was meant for a text that is not shown yet.
export async function act(route, body, saved = () => {}, overtaken = () => {}) {
  if (isSaving) return;
  [isSaving, turn] = [true, turn + 1];
  say(byId("problem"));
  const latest = await call(route, body);
  if (latest) {
    saved();
    adopt(latest, false);
  } else if (byId("problem").dataset.status === "409") {
    overtaken();
    await refresh();
  }
  isSaving = false;
}

export async function refresh(isPoll = false) {
  const [asked, latest] = [turn, await call("state")];
  if (latest && asked === turn) adopt(latest, isPoll);
}

function adopt(latest, isPoll) {
  state = latest;
  for (const listener of listeners) listener(latest, isPoll);
  clearTimeout(timer);
  if (latest.isBusy) timer = setTimeout(() => refresh(true), POLL_MS);
}

// For work that can take seconds: the button spins meanwhile, and takes no second press.
export async function waiting(button, work) {
  button.disabled = button.ariaBusy = true;
  const result = await work;
  button.disabled = button.ariaBusy = false;
  return result;
}

export function choiceButton(name, isPressed, onClick) {
  const button = tinted(make("button", "choice", name), name);
  Object.assign(button, { type: "button", ariaPressed: isPressed });
  button.addEventListener("click", onClick);
  return button;
}
