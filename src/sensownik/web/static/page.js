// Talks to the server, and puts the pages that it renders in place. No markup is ever built here.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export class Refused extends Error {
  constructor(status, answer) {
    super(answer.error ?? document.body.dataset.offline);
    Object.assign(this, { status, replaces: answer.replaces });
  }
}

/** A sense's name means nothing without the wordnet that the page was rendered with. */
export function address(url) {
  const full = new URL(url, location);
  full.searchParams.set("wordnet", $("main").dataset.wordnet);
  return full;
}

/** XMLHttpRequest, as fetch does not tell how an upload is going. */
export function send(method, url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, address(url));
    request.responseType = "json";
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () =>
      request.status === 200 ? resolve(request.response ?? {}) : reject(new Refused(request.status, request.response ?? {}));
    if (body instanceof FormData) return request.send(body);
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}

export async function markup(url, part = false) {
  const response = await fetch(url, { headers: part ? { "X-Part": "1" } : {} }).catch(() => {
    throw new Refused(0, {});
  });
  return { status: response.status, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

let hiding;
export function toast(message, isTrouble = false) {
  const box = $("#toast");
  box.textContent = message;
  box.className = isTrouble ? "trouble" : "";
  clearTimeout(hiding);
  if (!isTrouble) hiding = setTimeout(() => (box.textContent = ""), 3000);
}

export const isTyping = (element) => element.matches("textarea, select, input:not([type=radio])");

export function isEdited(field) {
  if (field.type === "file") return field.files.length > 0;
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** Replaces elements by id. What the user has typed, opened, scrolled or focused stays. */
export function swap(fresh) {
  const focused = document.activeElement?.id;
  for (const element of fresh) {
    const old = document.getElementById(element.id);
    if (!old) continue;
    const twins = $$("[id]", element).map((each) => [each, document.getElementById(each.id)]).filter(([, twin]) => twin);
    const scrolled = twins.filter(([each, twin]) => twin.scrollTop && each.dataset.place === twin.dataset.place);
    const tops = scrolled.map(([each, twin]) => [each, twin.scrollTop]);
    for (const [each, twin] of twins) {
      if (twin.matches("input, textarea") && isEdited(twin)) each.replaceWith(twin);
      else if (twin.dataset.load && twin.dataset.load === each.dataset.load) each.replaceWith(twin);
      else if (twin.matches("details")) each.open = twin.open;
      else if (twin.matches("select")) each.value = twin.value;
    }
    old.replaceWith(element);
    for (const [each, top] of tops) each.scrollTop = top;
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("swapped"));
}

/** Shows the page at the present address as it now is. */
export async function refresh() {
  const asked = location.href;
  const { page } = await markup(asked);
  if (location.href !== asked) return;
  document.title = page.title;
  swap($$("#top, #jobs, #main", page));
}

let queue = Promise.resolve();
/** Actions run in order, so a key pressed early acts on what the one before it has left. */
export function inTurn(action) {
  queue = queue.then(action).catch((error) => toast(error.message, true));
  return queue;
}

const changes = [];
export function remember(change, place) {
  if (change) changes.push({ change, place });
}

/** Takes back this tab's last label, and no one else's. Returns its place. */
export async function undo(button) {
  const last = changes.at(-1);
  if (!last) return toast(button.dataset.nothing);
  try {
    await send("DELETE", `/api/labels/changes/${last.change}`);
  } catch (error) {
    if (error.status === 400) changes.pop(); // it was undone elsewhere
    throw error;
  }
  toast(button.dataset.undone);
  return changes.pop().place;
}

export async function go(url) {
  const target = new URL(url, location);
  if (target.pathname !== location.pathname) return location.assign(target);
  history.replaceState(null, "", target);
  await refresh();
}
