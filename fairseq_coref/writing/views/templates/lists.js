// The lists of files and of entities: searching, filtering, and reaching them on a narrow screen.

const ENTRIES = "nav > div > button";
let searchable = null;  // each entry with its names, read at the first search

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").replace(/’/g, "'").toLowerCase();

function fillMenus() {
  const files = byId("files"), types = byId("types");
  const menu = new DocumentFragment();  // a menu takes stock at each addition
  for (const section of [...sections]) menu.append(new Option(section.querySelector("h2")?.textContent));
  files.append(menu);
  const known = new Set(all("[data-type]").map((listed) => listed.dataset.type));
  for (const type of [...known].sort()) types.add(new Option(type, type));
  files.hidden = sections.length < 2;
  types.hidden = !known.size;
}

function openFile() {
  letGo();
  closeList();
  const section = (touched = sections[byId("files").selectedIndex]);
  settle(() => section.scrollIntoView());
}

function noteFile() {
  if (sections.length > 1) byId("files").selectedIndex = [...sections].indexOf(sectionInView());
}

function filter() {
  searchable ??= all(ENTRIES).map((listed) => {
    const names = [listed.querySelector("span").textContent, ...(listed.dataset.aliases?.split("\n") ?? [])];
    return [listed, names.map(folded).join("\n")];
  });
  const wanted = folded(byId("search").value).trim(), type = byId("types").value;
  let count = 0;
  for (const [listed, names] of searchable) {
    const matches = names.includes(wanted) && (!type || listed.dataset.type === type);
    if (listed.hidden === matches) listed.hidden = !matches;
    count += matches;
  }
  for (const list of all("nav")) {
    const batches = all(":scope > div", list);
    for (const batch of batches) batch.hidden = !batch.querySelector("button:not([hidden])");
    list.classList.toggle("unmatched", batches.length > 0 && batches.every((batch) => batch.hidden));
  }
  say((wanted || type) && counted(count, "entity matches.", "entities match."));
}

// The first match from this file on.
function holdMatch() {
  const matches = all(`${ENTRIES}:not([hidden])`), here = sectionInView();
  const isAhead = (listed) => here.compareDocumentPosition(listed) & Node.DOCUMENT_POSITION_FOLLOWING;
  const match = matches.find(isAhead) ?? matches[0];
  if (!match) return;
  byId("search").blur();
  hold(match);
}

function revealInList(section, chain) {
  const listed = entry(section, chain), list = listed.closest("nav");
  const box = listed.getBoundingClientRect(), frame = list.getBoundingClientRect();
  const isOutside = box.top < frame.top || box.bottom > frame.bottom;
  if (box.height && isOutside) list.scrollTop += box.top - frame.top - frame.height / 2;
}

const isListOpen = () => byId("list").ariaExpanded === "true";

function openList() {
  wear("listing", [sectionInView()]);
  byId("list").ariaExpanded = "true";
}

function closeList() {
  wear("listing", []);
  byId("list").ariaExpanded = "false";
}
