// Searching for entities by name and type, and for words that are in no entity.

const [IS_NAME, IS_ALIAS, HAS_WORDS, IN_TEXT, HAS_LETTERS] = [0, 1, 2, 3, 4];  // the best first
const MOST_MOVED = 50, MOST_FILES_LISTED = 10, MOST_FILES_NAMED = 3;
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;

let searchable = null;  // read at the first search
let matches = [];  // { section, button, rank }, in the page's order

// Without case, accents or punctuation.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[\s\p{P}]+/gu, " ").toLowerCase().replaceAll("ς", "σ");
const padded = (text) => ` ${plain(text).trim()} `;
const unspaced = (text) => text.replaceAll(" ", "");

function readForSearch(section) {
  const batches = all("nav > div", section);
  const entries = all("nav > div > button", section).map((button) => {
    const names = [button.querySelector("span").textContent, ...(button.dataset.aliases?.split("\n") ?? [])].map(padded);
    return { section, button, names, letters: names.map(unspaced) };
  });
  const top = make("div", { className: "top" });  // for the best matches, and for leads to elsewhere
  all("nav h3", section).at(-1).after(top);
  return { section, batches, entries, top, moved: [], paragraphs: null };
}

function rankOf({ names, letters }, wanted) {
  const exact = letters.indexOf(wanted.letters);
  if (exact >= 0) return exact ? IS_ALIAS : IS_NAME;
  if (names.some((name) => name.includes(wanted.words))) return HAS_WORDS;
  return names.some((name) => name.includes(wanted.part)) ? HAS_LETTERS : null;
}

function filter() {
  searchable ??= [...sections].map(readForSearch);
  const typed = byId("search").value.trim(), type = byId("types").value, part = plain(typed).trim();
  const wanted = { typed, type, part, letters: unspaced(part), words: UNSPACED.test(part) ? part : ` ${part} ` };
  CSS.highlights?.clear();
  const byFile = searchable.map((file) => filterFile(file, wanted));
  matches = byFile.flat();
  if (!part && !type) return say();

  const matching = byFile.filter((own) => own.length), here = sectionInView();
  for (const [number, { section, top }] of searchable.entries()) {
    if (byFile[number].length) continue;
    top.append(make("p", { className: "no-match" }, matching.length ? "No match in this file." : "Nothing matches."));
    if (section === here) top.append(...matching.slice(0, MOST_FILES_LISTED).map(leadToFile));
  }
  const entities = matches.filter(({ rank }) => rank !== IN_TEXT).length;
  const found = entities ? counted(entities, "entity matches", "entities match") : matches.length ? "Found, but as no entity" : "Nothing matches";
  say(`${found}${sections.length > 1 ? inFiles(matching) : ""}.`);
}

function filterFile(file, wanted) {
  for (const [button, place] of file.moved.splice(0)) place.replaceWith(button);
  file.top.replaceChildren();
  const found = file.entries.filter((entry) => {
    const { button } = entry;
    entry.rank = wanted.type && button.dataset.type !== wanted.type ? null : wanted.part ? rankOf(entry, wanted) : HAS_LETTERS;
    if (button.hidden !== (entry.rank === null)) button.hidden = entry.rank === null;
    return !button.hidden;
  });
  const best = found.filter(({ rank }) => rank <= HAS_WORDS).sort((a, b) => a.rank - b.rank);
  for (const { button } of best.slice(0, MOST_MOVED)) {
    const place = new Comment();
    button.replaceWith(place);
    file.top.append(button);
    file.moved.push([button, place]);
  }
  for (const batch of file.batches) batch.hidden = !batch.querySelector("button:not([hidden])");
  const lead = wanted.part && !wanted.type && !(best[0]?.rank <= IS_ALIAS) && leadToText(file, wanted);
  if (!lead) return found;
  file.top.append(lead);
  return [...found, { section: file.section, button: lead, rank: IN_TEXT }];
}

const makeLead = (label, count, onclick) =>
  make("button", { className: "lead", onclick }, make("span", {}, ...label), make("small", {}, `${count}`));

function leadToFile(own) {
  return makeLead(["In ", make("bdi", {}, fromItsEnd(nameOf(own[0].section)))], own.length, () => choose(own));
}

function inFiles(matching) {
  const names = matching.slice(0, MOST_FILES_NAMED).map(([{ section }]) => fromItsEnd(nameOf(section)));
  const more = matching.length - names.length;
  return names.length ? `, in ${names.join(", ")}${more ? ` and ${counted(more, "more file")}` : ""}` : "";
}

const fromItsEnd = (name) => (name.length > 30 ? `…${name.slice(-29)}` : name);

function placesOf(words, text) {
  const places = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) places.push(at);
  return places;
}

// A name that occurs once is in no entity. Each click goes to the next place that has the words.
function leadToText(file, { typed, words }) {
  file.paragraphs ??= all("article p", file.section).map((paragraph) => [paragraph, padded(paragraph.textContent)]);
  const hits = file.paragraphs.flatMap(([paragraph, text]) => placesOf(words, text).map((_, nth) => [paragraph, nth]));
  let index = -1;
  return hits.length && makeLead([make("bdi", {}, `“${typed}”`), " in the text"], hits.length, () => {
    index = (index + 1) % hits.length;
    letGo();
    closeList();
    showWords(words, ...hits[index]);
    say(`${index + 1} of ${hits.length}: “${typed}” in the text`);
  });
}

function showWords(words, paragraph, nth) {
  let text = " ";
  const sources = [null];  // of each unit of `text`: its node, and its start and end there
  for (const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    for (const { 0: letter, index } of walker.currentNode.data.matchAll(/\P{M}\p{M}*/gu)) {
      const own = text.endsWith(" ") ? plain(letter).trimStart() : plain(letter);
      text += own;
      sources.push(...Array(own.length).fill([walker.currentNode, index, index + letter.length]));
    }
  }
  const start = placesOf(words, `${text} `)[nth] + words.startsWith(" ");
  const [first, last] = [sources[start], sources[start + words.trim().length - 1]], range = new Range();
  range.selectNodeContents(paragraph);
  if (first && last) range.setStart(first[0], first[1]), range.setEnd(last[0], last[2]);
  CSS.highlights?.set("found", new Highlight(range));
  touched = paragraph;
  reveal(paragraph, range);
}

function choose(candidates) {
  candidates.reduce((best, own) => (own.rank < best.rank ? own : best)).button.click();
}

// The best match. Of equals, the first from this file on.
function holdMatch() {
  if (!searchable) filter();
  const here = sectionInView();
  const isAhead = ({ button }) => here.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (!matches.length) return;
  choose([...matches.filter(isAhead), ...matches.filter((own) => !isAhead(own))]);
  if (held) byId("search").blur();
}
