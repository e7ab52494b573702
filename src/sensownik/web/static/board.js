// The cards of a word's clusters. One of them is current, and the keys act on it.

import { $, $$, address, go, isTyping, markup, refresh, remember, send, swap, toast, undo } from "./page.js";

let current, version;
const cardOf = (number) => $(`#card-${number}`);

export function choose(number, scroll = true) {
  if (!cardOf(number)) return;
  current = Number(number);
  for (const each of $$("[data-number], [data-cloud]")) {
    each.classList.toggle("current", Number(each.dataset.number ?? each.dataset.cloud) === current);
  }
  if (!scroll) return;
  // Taking the focus from a field would turn the rest of what is being typed into commands.
  if (!isTyping(document.activeElement)) cardOf(number).focus({ preventScroll: true });
  cardOf(number).scrollIntoView({ block: "nearest" });
}

/** After the page or a part of it has been replaced. New clusters begin at the first that is open. */
export function settle() {
  const board = $("#board");
  if (!board) return;
  const isNew = board.dataset.version !== version;
  const halves = $$(".card.open").filter((card) => card.dataset.number - current in [0, 1]);
  const open = (halves[0] ?? $(".card.open") ?? $(".card")).dataset.number;
  choose(isNew ? open : current, isNew && version !== undefined);
  version = board.dataset.version;
}

async function redraw(number, shown = $$(".example", cardOf(number)).length) {
  const chosen = $("input:checked", cardOf(number)).value;
  const { status, page } = await markup(address(`${$("#board").dataset.card}&number=${number}&shown=${shown}`), true);
  if (status !== 200) {
    toast(page.body.textContent.trim(), true);
    return refresh();
  }
  $(`input[value="${chosen}"]`, page)?.setAttribute("checked", "");
  swap([...page.body.children]);
}

export const actions = {
  async label(button) {
    const [board, number] = [$("#board"), current];
    const example = JSON.parse($("input:checked", cardOf(number)).dataset.values);
    try {
      const saved = await send("POST", "/api/labels", { ...JSON.parse(board.dataset.values), ...example, sense: button.value });
      remember(saved.change, number);
    } catch (error) {
      if (error.status === 409) await redraw(number);
      throw error;
    }
    toast("");
    await redraw(number);
    const open = $$(".card.open").map((card) => Number(card.dataset.number));
    if (open.length) choose(open.find((each) => each > number) ?? open[0]);
    else if (button.value === "skip" && cardOf(number + 1)) choose(number + 1);
    else toast(board.dataset.finished);
  },

  async undo(button) {
    const number = await undo(button);
    if (number === undefined) return;
    await refresh();
    choose(number);
  },

  async more() {
    await redraw(current, $$(".example", cardOf(current)).length + 4);
    choose(current);
  },

  async split() {
    try {
      await go((await send("POST", $("#board").dataset.split, { number: current, version })).go);
    } catch (error) {
      if (error.status === 409) await refresh();
      throw error;
    }
  },
};

function otherExample(step) {
  const inputs = $$("input", cardOf(current));
  const next = inputs[inputs.findIndex((each) => each.checked) + step];
  if (!next) return;
  next.checked = true;
  next.parentElement.scrollIntoView({ block: "nearest" });
}

export const moves = {
  ArrowDown: () => choose(current + 1),
  ArrowUp: () => choose(current - 1),
  j: () => choose(current + 1),
  k: () => choose(current - 1),
  ArrowRight: () => otherExample(1),
  ArrowLeft: () => otherExample(-1),
};
