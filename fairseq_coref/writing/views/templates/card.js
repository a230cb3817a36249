// The card under the text: the held mention's entity and, against a key, the key's beside it.

const LINKS_EACH_WAY = 20;

// Strings become text nodes, and so are never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const entry = (section, chain) => section.querySelector(`nav [data-chain="${chain}"]`);

function showCard(mark) {
  const section = sectionOf(mark), card = byId("card");
  const together = marks(section, `[data-span="${mark.dataset.span}"][data-chain]`);
  const mention = together.find((own) => own.matches(".mention"));
  const ours = mention ? marks(section, `[data-chain="${mention.dataset.chain}"]`) : [];
  const ourSide = mention ? aboutEntity(section, mention, ours) : [make("h3", {}, "Ours: none")];
  const sides = [ourSide];
  if (section.dataset.keyNames) {
    const inKey = together.findLast((own) => own.dataset.key);
    const theirs = inKey ? marks(section, `[data-key="${inKey.dataset.key}"]`) : [];
    sides.unshift(inKey ? aboutKey(section, inKey, theirs, ours) : [make("h3", {}, "The key: none")]);
    if (mention) ourSide.push(links(ours, mention, theirs));
  }
  card.replaceChildren(
    ...together.filter((own) => own.matches(".fault")).map(note),
    ...[quotationOf(mark)].filter(Boolean).map(({ title }) => make("p", { className: "speaker" }, title)),
    make("div", { className: "sides" }, ...sides.map((side) => make("div", {}, ...side))),
  );
  card.hidden = false;
  sections[sections.length - 1].classList.add("over-card");
  for (const link of all("[aria-current]", card)) link.parentNode.scrollTop = link.offsetTop - 30;
}

function note({ dataset, title }) {
  return make("p", { className: "note" }, make("b", { className: `fault ${dataset.chain}` }, dataset.chain), title);
}

function aboutEntity(section, mention, mentions) {
  const { chain } = mention.dataset, listed = entry(section, chain), { type, aliases, profile } = listed.dataset;
  const name = listed.querySelector("span").textContent;
  const spoken = marks(section, `[data-speaker="${chain}"]`).length;
  const facts = [type, counted(mentions.length, "mention"), spoken && `speaks ${counted(spoken, "time")}`];
  const side = section.dataset.keyNames ? "Ours: " : "";  // then its links show every wording
  const others = side || !aliases ? [] : aliases.split("\n").filter((alias) => alias !== name);
  return [
    make("h3", { title: name }, `${side}${chain} `, make("bdi", {}, name)),
    make("p", { className: "facts" }, facts.filter(Boolean).join(" · ")),
    others.length && make("p", { className: "aliases" }, "Also called ", make("bdi", {}, others.join(", "))),
    !side && profile && make("p", { className: "profile" }, profile),
    strip(mentions, mention),
  ];
}

function aboutKey(section, mark, mentions, ours) {
  const name = JSON.parse(section.dataset.keyNames)[mark.dataset.key - 1];
  return [
    make("h3", { title: name }, "The key: ", make("bdi", {}, name)),
    make("p", { className: "facts" }, counted(mentions.length, "mention")),
    strip(mentions, mark),
    links(mentions, mark, ours),
  ];
}

// The whole text from left to right, with a tick for each mention.
function strip(mentions, here) {
  const along = (mark) => Math.round(5 + (990 * offsetOf(mark)) / sectionOf(here).dataset.length);
  const ticks = [...new Set(mentions.map(along))].map((x) => `M${x} 2V8`).join("");
  const holder = make("div", { title: "Where in the text it occurs. Click to go there." });
  holder.innerHTML = `<svg class="strip" role="img" viewBox="0 0 1000 10" preserveAspectRatio="none">
    <path d="${ticks}"/><path class="here" d="M${along(here)} 0V10"/></svg>`;
  holder.onclick = ({ clientX }) => {
    const box = holder.getBoundingClientRect();
    const distance = (mark) => Math.abs(along(mark) - (1000 * (clientX - box.left)) / box.width);
    const nearest = mentions.reduce((best, mark) => (distance(mark) < distance(best) ? mark : best));
    const index = held.mentions.indexOf(nearest);
    index < 0 ? visit(nearest) : goTo(index);
  };
  return holder;
}

// The mentions around this one. Those that the other side lacks stand out.
function links(mentions, here, otherSide) {
  const shared = new Set(otherSide), index = mentions.indexOf(here);
  const from = Math.max(0, index - LINKS_EACH_WAY), to = index + LINKS_EACH_WAY + 1;
  const buttons = mentions.slice(from, to).map((mark) => {
    const wording = mark.dataset.wording ?? piecesOf(mark).reduce(joined, "");
    const [className, title] = shared.has(mark) ? ["", "In both"] : ["differs", "On this side only"];
    const ariaCurrent = mark === here ? "true" : null;
    return make("button", { className, title, ariaCurrent, dir: "auto", onclick: () => visit(mark) }, wording);
  });
  const later = to < mentions.length && `${mentions.length - to} later`;
  return make("div", { className: "links" }, from && `${from} earlier`, ...buttons, later);
}

// The white space between two lines is in neither's piece.
function joined(text, piece) {
  return text + (text && !piece.previousSibling ? " " : "") + piece.textContent;
}
