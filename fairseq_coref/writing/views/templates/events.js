// What the pointer and the keys do.

let underPointer = null;

// Only a pointer that moves points: a page that scrolls beneath it does not.
document.addEventListener("mousemove", ({ target, movementX, movementY }) => {
  if (target === underPointer || (underPointer && !movementX && !movementY)) return;
  underPointer = target;
  pointAt(target);
});

document.addEventListener("click", ({ target }) => {
  const chosen = target.closest("section [data-chain]");
  if (chosen) return hold(chosen);
  if (!target.closest("article, h2")) return;
  touched = target;
  closeList();
  pointAt(target);  // a finger has no other way to point at a quotation
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target === byId("search")) {
    if (key === "Enter") holdMatch();
    if (key === "Escape" && !target.value) target.blur();
    return;
  }
  const arrows = target.matches("select") || event.shiftKey ? {} : { ArrowRight: 1, ArrowLeft: -1 };
  const by = { n: 1, p: -1, ...arrows }[key];
  if (by) step(by);
  else if (key === "l" && !target.matches("select")) switchLines();
  else if (key === "/") byId("search").focus();
  else if (key === "Escape") byId("list").offsetWidth && isListOpen() ? closeList() : letGo();
  else return;
  event.preventDefault();
});

document.addEventListener("DOMContentLoaded", () => {
  fillMenus();
  wear("last", [...sections].slice(-1));
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("release").onclick = letGo;
  byId("list").onclick = () => (isListOpen() ? closeList() : openList());
  byId("files").onchange = ({ target }) => openFile(sections[target.selectedIndex]);
  byId("lines").onclick = switchLines;
  byId("lines").ariaPressed = String(!hasWrapped());
  byId("search").oninput = byId("types").onchange = () => (filter(), openList());
  document.addEventListener("scroll", noteFile, { passive: true });
});
