// Pointing at a chain, holding it, and stepping through it. A chain is an entity or a kind of error.

let held = null;  // { section, chain, mentions, index }
const wearers = new Map();

function wear(look, elements) {
  wearers.get(look)?.forEach((element) => element.classList.remove(look));
  elements.forEach((element) => element.classList.add(look));
  wearers.set(look, elements);
}

const quotationOf = (element) => element?.closest(".quotation");
const described = (...marks) => marks.map((mark) => mark?.title).filter(Boolean).join(" · ");

function say(status) {
  const mark = held?.mentions[held.index];
  const standing = held && `${held.index + 1} of ${held.mentions.length}: ${described(mark, quotationOf(mark))}`;
  document.querySelector("output").textContent = status || standing || "";
}

const chainOf = (section, chain) => all(`[data-chain="${chain}"]`, section);

// This has a look of its own, and so takes nothing from the held chain.
function pointAt(target) {
  const mark = target?.closest("section [data-chain]"), quotation = quotationOf(target);
  const chain = mark?.dataset.chain ?? quotation?.dataset.speaker;
  const lit = mark?.matches("article .fault") ? [mark] : chain ? chainOf(sectionOf(target), chain) : [];
  wear("pointed", quotation ? [...lit, quotation] : lit);
  say(described(quotation, mark));
}

// From a mark, at that mark. From the list, at the next mention that the reader comes to.
function hold(element) {
  const section = sectionOf(element), { chain } = element.dataset;
  const mentions = marks(section, `[data-chain="${chain}"]`);
  const isListed = element.matches("button"), from = isListed && readingOffset(section);
  const index = isListed
    ? mentions.findIndex((mention) => offsetOf(mention) >= from)
    : mentions.indexOf(piecesOf(element)[0]);
  held = { section, chain, mentions };
  wear("followed", chainOf(section, chain));
  closeList();
  goTo(Math.max(0, index));
  if (!isListed) revealInList(section, chain);
}

function goTo(index) {
  held.index = (index + held.mentions.length) % held.mentions.length;
  touched = held.mentions[held.index];
  wear("current", piecesOf(touched));
  wear("visited", []);
  pointAt(null);
  showCard(touched);
  reveal(touched);
  byId("release").disabled = false;
}

// Look at another mention, and keep one's place.
function visit(mark) {
  wear("visited", piecesOf(mark));
  reveal(mark);
}

function letGo() {
  held = null;
  CSS.highlights?.clear();
  ["followed", "current", "visited"].forEach((look) => wear(look, []));
  pointAt(null);
  byId("card").hidden = byId("release").disabled = true;
}

function step(by) {
  const focused = document.activeElement.closest("nav button");
  const isHeld = held && focused?.dataset.chain === held.chain && sectionOf(focused) === held.section;
  if (focused && !isHeld) hold(focused);
  else if (held) goTo(held.index + by);
  else if (touched?.matches("article [data-chain]") && isInView(touched)) {
    hold(touched);
    goTo(held.index + by);
  } else {
    const mention = nextMention();
    if (mention) hold(mention);
  }
}

function nextMention() {
  for (let section = sectionInView(); section; section = section.nextElementSibling) {
    const from = readingOffset(section);
    const mention = marks(section, ".mention").find((own) => offsetOf(own) >= from);
    if (mention) return mention;
  }
  return marks(sectionInView(), ".mention").at(-1);
}
