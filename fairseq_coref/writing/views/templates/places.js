// Where things are in the text, and where the reader is.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const offsetOf = (mark) => parseInt(mark.dataset.span);
const sectionOf = (element) => element.closest("section");
const sections = document.getElementsByTagName("section");

let touched = null;  // what was last clicked, or stepped to
let settling = null;  // the scroll that is under way

// A mark that a line or another mark cuts is in pieces, and its first stands for it.
function marks(section, selector) {
  return all(`article ${selector}:not(.continued)`, section);
}

function piecesOf(mark) {
  if (!mark.matches(".paused, .continued")) return [mark];
  const { span, chain } = mark.dataset;
  return all(`[data-span="${span}"][data-chain="${chain}"]`, sectionOf(mark));
}

// The top and bottom of the text that neither the bar nor the card covers.
function clearing() {
  const card = byId("card");
  return [document.querySelector("header").offsetHeight, innerHeight - card.offsetHeight];
}

// For asking where the reader is. The text may have moved since the last frame's scroll.
function settledClearing() {
  settling?.();
  return clearing();
}

function isInView(element) {
  const [top, bottom] = settledClearing(), box = element.getBoundingClientRect();
  return box.bottom > top && box.top < bottom;
}

// By halving, since to measure an element is to lay it out.
function firstNotPassed(elements) {
  const top = settledClearing()[0] + 8;
  let low = 0, high = elements.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].getBoundingClientRect().bottom > top) high = middle;
    else low = middle + 1;
  }
  return elements[low];
}

function sectionInView() {
  return touched && isInView(touched) ? sectionOf(touched) : firstNotPassed(sections);
}

// The offset in a section's text from which the reader has yet to read.
function readingOffset(section) {
  let sheet = firstNotPassed(section.querySelector("article").children);
  const [top] = clearing();
  for (; sheet; sheet = sheet.nextElementSibling) {
    const mark = all("[data-span]", sheet).find((own) => own.getBoundingClientRect().top >= top);
    if (mark) return offsetOf(mark);
  }
  return Infinity;
}

const hasWrapped = () => !!document.querySelector("article .flows");

// Where lines were joined, show them as typed. Where none was, join them all.
function switchLines() {
  const hadPlace = touched && isInView(touched), isWrapped = hasWrapped();
  const isSwitched = document.body.classList.toggle(isWrapped ? "as-typed" : "joined");
  byId("lines").ariaPressed = String(isSwitched === isWrapped);
  if (hadPlace && held) reveal(touched);
}

// Text that was out of view has only a guessed height, so the first scroll may fall short.
function settle(scroll, frames = 3) {
  cancelAnimationFrame(settle.frame);
  scroll();
  settling = frames ? scroll : null;
  if (frames) settle.frame = requestAnimationFrame(() => settle(scroll, frames - 1));
}

function reveal(mark, part = mark) {
  settle(() => {
    const [top, bottom] = clearing(), box = part.getBoundingClientRect();
    if (box.height && box.top >= top && Math.min(box.bottom, box.top + 100) <= bottom) return;
    mark.scrollIntoView({ block: "center" });
    scrollBy(0, part.getBoundingClientRect().top - (top + 0.4 * (bottom - top)));
  });
}
