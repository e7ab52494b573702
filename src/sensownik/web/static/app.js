// Keys, clicks, and the parts of a page that keep themselves up to date.

import * as board from "./board.js";
import { submit } from "./forms.js";
import { $, $$, address, go, inTurn, isEdited, isTyping, markup, refresh, swap, toast, undo } from "./page.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function load(box, url) {
  box.dataset.loading = url;
  while (box.isConnected) {
    const { status, page } = await markup(address(url), true);
    if (box.dataset.loading !== url) return;
    box.replaceChildren(...page.body.childNodes);
    if (status !== 202) return board.settle();
  }
}

let watching = false;
/** While jobs run, shows how far they are. When one ends, the page may have more to show. */
async function watch() {
  if (watching) return;
  watching = true;
  while ($(".job.active")) {
    await pause(200);
    const running = $$(".job.active").map((each) => each.dataset.job);
    const named = new URLSearchParams($$(".job").map((each) => ["job", each.dataset.job]));
    const answer = await markup(`/jobs?${named}`, true).catch(() => pause(2000));
    const tray = answer && $("#jobs", answer.page);
    if (!tray) continue;
    const ended = running.filter((id) => !$(`.active[data-job="${id}"]`, tray));
    await inTurn(async () => {
      const isOwn = ended.includes(new URLSearchParams(location.search).get("job"));
      if (!ended.length || (!isOwn && $$("main input, main textarea").some(isEdited))) return swap([tray]);
      await refresh();
      const shown = $$(".job").map((each) => each.dataset.job);
      $("#jobs").append(...$$(".job", tray).filter((each) => !shown.includes(each.dataset.job)));
    });
  }
  watching = false;
}

let reported;
function arrange() {
  board.settle();
  for (const box of $$("[data-load]:not([data-loading])")) load(box, box.dataset.load).catch((error) => toast(error.message, true));
  if ($("main > [data-waiting]")) inTurn(refresh);
  if ($("#changes") && reported !== location.href) scrollTo(0, 0);
  if ($("#changes")) reported = location.href;
  watch();
}

/** What a click on an element does, if it is not the browser's own business. */
function effect(element) {
  const { dataset } = element;
  if (dataset.act) return () => board.actions[dataset.act](element);
  if ("swap" in dataset) return () => go(element.href);
  if ("undo" in dataset) return async () => go((await undo(element)) ?? location.href);
  if (dataset.cloud) return () => board.choose(dataset.cloud);
  if (dataset.show) return () => load(element.closest("[data-load]"), dataset.show);
  if ("back" in dataset) return () => history.back();
  if (dataset.dismiss) return () => element.closest(".job").remove();
  return () => {
    document.cookie = `sensownik-language=${dataset.language}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  };
}

const ACTIVE = "[data-act], [data-swap], [data-undo], [data-cloud], [data-show], [data-back], [data-dismiss], [data-language]";

document.addEventListener("click", (event) => {
  if (event.target.id === "toast") return toast("");
  const card = event.target.closest(".card");
  if (card) inTurn(() => board.choose(card.dataset.number, false));
  const element = event.target.closest(ACTIVE);
  if (!element || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (element.dataset.act && event.detail) element.blur(); // or Enter would press it again
  inTurn(effect(element));
});

function otherWord(step) {
  const words = $$("a.word");
  const next = words[words.findIndex((each) => each.ariaCurrent) + step];
  next?.focus();
  return next && go(next.href);
}

const reading = { ArrowRight: () => otherWord(1), ArrowLeft: () => otherWord(-1) };

function keyed(key) {
  const name = CSS.escape(key);
  return $(`.card.current [data-card-key="${name}"]`) ?? $(`[data-key="${name}"]`);
}

function press(element) {
  if (element?.matches(ACTIVE)) return effect(element)();
  return element && submit(element.form, element);
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return target.form?.requestSubmit();
  if (event.key === "Escape" && target.closest("#new")) return ($("#new").open = false), target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(target)) return;
  if (event.key === "Enter" && target.matches("a, button, summary")) return;
  // Shift decides, and not Caps Lock.
  const key = event.key.length > 1 ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const move = ($("#board") ? board.moves : $("a.word") ? reading : {})[key];
  if (!move && !keyed(key)) return;
  event.preventDefault();
  if (move) inTurn(move);
  else if (key === "n") ($("#new").open = true), $("#new input").focus();
  else if (!event.repeat) inTurn(() => press(keyed(key))); // a held key must not label every cluster
});

document.addEventListener("swapped", arrange);
arrange();
