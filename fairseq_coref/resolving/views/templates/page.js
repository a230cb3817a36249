let shown = [];  // the elements that are outlined
let held = null;  // the chain that was clicked: { mentions, index, elements }

function chainOf(element) {
  const selector = `[data-chain="${CSS.escape(element.dataset.chain)}"]`;
  return [...element.closest("section").querySelectorAll(selector)];
}

function show(elements) {
  shown.forEach((element) => element.classList.remove("followed"));
  shown = elements;
  shown.forEach((element) => element.classList.add("followed"));
}

function letGo() {
  held?.mentions[held.index].classList.remove("current");
  held = null;
  show([]);
  document.querySelector("output").textContent = "";
}

function hold(element) {
  letGo();
  const elements = chainOf(element);
  const mentions = elements.filter((other) => other.matches("span:not(.continued)"));
  held = { elements, mentions, index: Math.max(0, mentions.indexOf(element)) };
  step(0, element.matches("button"));
}

function step(by, scroll) {
  const { mentions } = held;
  mentions[held.index].classList.remove("current");
  held.index = (held.index + by + mentions.length) % mentions.length;
  const mention = mentions[held.index];
  mention.classList.add("current");
  show(held.elements);
  if (scroll) mention.scrollIntoView({ block: "center" });
  document.querySelector("output").textContent =
    `${held.index + 1} of ${mentions.length}: ${mention.title}`;
}

document.addEventListener("mouseover", (event) => {
  const element = event.target.closest("[data-chain]");
  show(element ? chainOf(element) : held?.elements ?? []);
});

document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-chain]");
  element ? hold(element) : letGo();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const by = { n: 1, ArrowRight: 1, p: -1, ArrowLeft: -1 }[event.key];
  const first = document.querySelector("button");
  if (event.key === "Escape") letGo();
  else if (by && held) step(by, true);
  else if (by && first) hold(first);
});
