// Sends forms without leaving the page, so that an error loses nothing that was typed.

import { $, $$, Refused, go, inTurn, isEdited, refresh, remember, send, toast } from "./page.js";

function complain(form, message) {
  const box = Object.assign(document.createElement("p"), { className: "trouble", role: "alert", textContent: message });
  form.append(box);
  box.scrollIntoView({ block: "nearest" });
}

function upload(form, data) {
  const size = [...data.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);
  if (size > Number(form.dataset.most ?? Infinity)) throw new Refused(413, { error: form.dataset.tooLarge });
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: document.body.dataset.sending });
  form.append(bar);
  return send("POST", form.getAttribute("action"), data, (done) => (bar.value = done)).finally(() => bar.remove());
}

export async function submit(form, submitter) {
  const data = new FormData(form, submitter);
  const guarded = $("[data-replaces]", form);
  $$(":scope > .trouble", form).forEach((each) => each.remove());
  form.ariaBusy = "true";
  try {
    const values = { ...JSON.parse(form.dataset.values ?? "{}"), ...Object.fromEntries(data) };
    if (guarded) values.replaces = guarded.dataset.replaces;
    const answer = await (form.enctype === "multipart/form-data"
      ? upload(form, data)
      : send(form.dataset.method ?? "POST", form.getAttribute("action"), values));
    if (form.dataset.saved) toast(form.dataset.saved);
    remember(answer.change, location.href);
    if (guarded) guarded.defaultValue = guarded.dataset.replaces = data.get(guarded.name);
    else if (!answer.go || new URL(answer.go, location).pathname === location.pathname) form.reset();
    form.closest("details")?.removeAttribute("open");
    if (answer.go) await go(answer.go);
    else if (!("stay" in form.dataset)) await refresh();
  } catch (error) {
    if (error.status === 409 && guarded) guarded.dataset.replaces = error.replaces;
    if (error.status === 409 && !guarded) await refresh();
    if (form.isConnected && !form.closest("table, li")) complain(form, error.message);
    else toast(error.message, true);
  } finally {
    form.ariaBusy = null;
  }
}

/** A call on the API's page. */
async function attempt(form) {
  const data = [...new FormData(form)].filter(([, value]) => value);
  const inPath = ([name]) => form.dataset.try.includes(`{${name}}`);
  const path = data.reduce((url, [name, value]) => url.replace(`{${name}}`, encodeURIComponent(value)), form.dataset.try);
  const response = await fetch(`${path}?${new URLSearchParams(data.filter((pair) => !inPath(pair)))}`, {
    method: form.dataset.method,
    headers: { "Content-Type": "application/json" },
    body: $("textarea", form)?.value,
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  Object.assign($("pre", form), { hidden: false, textContent: `${response.status}\n${text}` });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" && !form.dataset.try) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  if (form.dataset.try) inTurn(() => attempt(form));
  else submit(form, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if ("submit" in target.dataset) target.form.requestSubmit();
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.clears) target.form.elements[target.dataset.clears].value = "";
});

addEventListener("beforeunload", (event) => {
  if ($$("[data-precious]").some(isEdited) || $("form[aria-busy] progress")) event.preventDefault();
});
