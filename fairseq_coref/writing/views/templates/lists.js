// The menu of files and the lists of entities, and reaching those on a narrow screen.

const nameOf = (section) => section.querySelector("h2")?.textContent ?? "";

function fillMenus() {
  const files = byId("files"), types = byId("types");
  const menu = new DocumentFragment();  // a menu takes stock at each addition
  for (const section of [...sections]) menu.append(new Option(nameOf(section)));
  files.append(menu);
  const known = new Set(all("[data-type]").map((listed) => listed.dataset.type));
  for (const type of [...known].sort()) types.add(new Option(type, type));
  files.parentNode.hidden = sections.length < 2;
  noteFile();
  types.hidden = !known.size;
}

function openFile(section) {
  letGo();
  closeList();
  touched = section;
  settle(() => section.scrollIntoView());
  noteFile();
}

function noteFile() {
  if (sections.length < 2) return;
  const section = sectionInView();
  byId("files").selectedIndex = [...sections].indexOf(section);
  byId("files").title = byId("file").textContent = nameOf(section);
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
