"use strict";

const all = (within, selector) => [...within.querySelectorAll(selector)];

// Without this script a citation is a link to its quote in the list of sources.
function showQuotesInPlace() {
  const dialog = document.querySelector("dialog");
  let isOpening = false;
  document.addEventListener("click", (event) => {
    const citation = event.target.closest("a.cite");
    if (!citation || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const quotes = citation.dataset.quotes.split(" ").map((id) => document.getElementById(id));
    const copies = [quotes[0].parentNode.querySelector(".about"), ...quotes].map((node) => node.cloneNode(true));
    copies.forEach((copy) => copy.removeAttribute("id"));
    dialog.querySelector(".source").replaceChildren(...copies);
    citation.focus(); // Safari does not, and the dialog hands the focus back to where it was.
    isOpening = true;
    dialog.showModal();
  });
  // A drag from the quote to the backdrop ends in a click on the dialog, and so does the rest of a double click.
  let pressed = null;
  dialog.addEventListener("mousedown", (event) => {
    isOpening &&= event.detail > 1;
    pressed = event.target;
    if (isOpening) event.preventDefault();
  });
  dialog.addEventListener("mouseup", (event) => {
    if (event.target !== pressed) pressed = null;
  });
  dialog.addEventListener("click", (event) => {
    if (isOpening && event.detail > 1) event.preventDefault();
    else if (event.target.closest("button") || (event.target === dialog && pressed === dialog)) dialog.close();
  });
}

// A quote's context is stored as so many characters, whatever word that cuts. One this short was not cut.
const WHOLE_CONTEXT = 100;

function dropCutWords(context) {
  const text = context.textContent;
  if (text.length < WHOLE_CONTEXT) return;
  context.textContent = context.matches("mark ~ *") ? text.replace(/\s\S{0,40}…$/, " …") : text.replace(/^…\S{0,40}\s/, "… ");
}

const DOUBTS = ".badge:not(.verified, .checked, .reasoning)";

function marksOf(sentence) {
  const marks = all(sentence, DOUBTS);
  for (let next = sentence.nextElementSibling; next?.matches(".cite, .badge"); next = next.nextElementSibling) {
    if (next.matches(DOUBTS)) marks.push(next);
  }
  return marks;
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function listMarkedSentences() {
  const marked = all(document, "main .said").filter((sentence) => marksOf(sentence).length);
  if (!marked.length) return;
  const items = marked.map((sentence, at) => {
    sentence.id ||= `marked-${at + 1}`;
    const words = sentence.cloneNode(true);
    all(words, ".cite, .badge").forEach((node) => node.remove());
    const marks = marksOf(sentence).flatMap((mark) => [" ", mark.cloneNode(true)]);
    // One that was withheld has no words, so its section names it.
    const label = words.textContent.trim() || sentence.closest("section").firstElementChild.textContent;
    return element("li", { dir: "auto" }, element("a", { href: `#${sentence.id}` }, label), ...marks);
  });
  const title = `Marked sentences (${marked.length})`;
  const list = element("ul", { className: "points remarks" }, ...items);
  document.getElementById("sources").before(element("section", { id: "marked" }, element("h2", {}, title), list));
  const entry = element("li", {}, element("a", { href: "#marked" }, title));
  document.querySelector('nav a[href="#sources"]').parentNode.before(entry);
}

// The arithmetic of evidence/matrix.py, to which the tests hold it.
const LOWEST = 1, MIDDLE = 3, HIGHEST = 5;
const UNSCORED = Number.MAX_SAFE_INTEGER; // comes after any number of open gates

function total(scores, weights) {
  const sum = (score) => weights.reduce((points, weight, row) => points + weight * score(scores[row]), 0);
  const [low, points, high] = [LOWEST, MIDDLE, HIGHEST].map((unknown) => sum((score) => score ?? unknown));
  const weight = sum(() => 1);
  const mean = (value) => (Math.floor((200 * value + weight) / (2 * weight)) / 100).toFixed(2);
  if (!sum((score) => score ?? 0)) return { low: 0, points: 0, high: 0, weight: 1, text: "unknown" };
  const text = low === high ? mean(points) : `${mean(points)} (${mean(low)} to ${mean(high)})`;
  return { low, points, high, weight, text };
}

function verdict(leaders, changed) {
  const names = leaders.map(({ item }) => item.querySelector(".who").textContent);
  const who = names.length > 1 ? `${names.join(" and ")} tie` : `${names[0] ?? "no candidate"} leads`;
  if (!changed) return `With the agreed weights, ${who}.`;
  return `With your weights, ${who}. The text keeps the agreed ones.`;
}

function reweigh(matrix) {
  const sliders = all(matrix, "input"), weights = sliders.map((slider) => slider.valueAsNumber);
  const scores = JSON.parse(matrix.dataset.scores);
  const ranking = all(matrix, ".ranking li:not([data-cut])")
    .map((item) => ({ item, column: Number(item.dataset.column), ...total(scores[item.dataset.column], weights) }))
    .map((entry) => ({ ...entry, open: entry.points ? Number(entry.item.dataset.open) : UNSCORED }))
    .sort((a, b) => a.open - b.open || b.points - a.points || b.low - a.low || a.column - b.column);
  const fewestOpen = Math.min(...ranking.map(({ item }) => item.dataset.open));
  const leaders = ranking.filter(({ open, points }) => open === fewestOpen && points === ranking[0].points);
  const footer = all(matrix, "tfoot tr:last-child td").slice(2);
  for (const entry of ranking) {
    entry.item.classList.toggle("leads", leaders.includes(entry));
    entry.item.querySelector(".total").textContent = footer[entry.column].textContent = entry.text;
    for (const [part, points] of Object.entries({ low: entry.low, middle: entry.points, high: entry.high })) {
      entry.item.querySelector(`.${part}`).setAttribute("width", `${(100 * points) / (HIGHEST * entry.weight)}%`);
    }
  }
  matrix.querySelector(".ranking").prepend(...ranking.map(({ item }) => item));
  for (const shown of [".weights b", "td.weight"]) {
    all(matrix, shown).forEach((node, row) => (node.textContent = weights[row]));
  }
  const changed = sliders.some((slider) => slider.value !== slider.defaultValue);
  matrix.classList.toggle("changed", changed);
  matrix.querySelector(".verdict").textContent = verdict(leaders, changed);
}

function addSliders(matrix) {
  const form = matrix.querySelector("form");
  form.hidden = false;
  form.addEventListener("input", () => reweigh(matrix));
  form.querySelector("button").addEventListener("click", () => {
    form.reset();
    reweigh(matrix);
  });
  reweigh(matrix);
}

all(document, ".context").forEach(dropCutWords);
showQuotesInPlace();
listMarkedSentences();
all(document, ".matrix").forEach(addSliders);
