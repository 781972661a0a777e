// Starts the formulas, figures and explorers of the website's pages.

// An explorer adapts its layout to `available_width`. Any other chart is scaled down.
async function startExplorer(figure) {
  const { chart, view } = await embedExplorer(figure);
  const { signals = [] } = JSON.parse(figure.dataset.spec);
  const isResponsive = signals.some(({ name }) => name === "available_width");
  const fitChart = async () => {
    if (isResponsive) await view.signal("available_width", figure.clientWidth).runAsync();
    const scale = Math.min(1, figure.clientWidth / chart.offsetWidth);
    chart.style.transform = `translateX(-50%) scale(${scale})`;
    figure.style.height = `${chart.offsetHeight * scale}px`;
  };
  await fitChart();
  addEventListener("resize", fitChart);
}

// Turns each image into a button that shows a copy of it in the dialog.
function enableEnlarging() {
  const dialog = document.querySelector("dialog");
  dialog.addEventListener("click", () => dialog.close());
  for (const image of document.querySelectorAll("article img:not(a img, .explorer img)")) {
    const button = Object.assign(document.createElement("button"), { className: "enlarge" });
    button.ariaLabel = translate(`Enlarge the figure: ${image.alt}`);
    image.replaceWith(button);
    button.append(image);
    button.addEventListener("click", () => {
      const viewport = dialog.querySelector("div");
      viewport.replaceChildren(image.cloneNode());
      dialog.showModal();
      viewport.scrollTo(0, 0);
      markOverflow([viewport]);
    });
  }
}

// What scrolls sideways shows where it has more, and is within reach of the keyboard.
function markOverflow(elements) {
  const distances = elements.map((e) => [e.scrollLeft, e.scrollWidth - e.clientWidth - e.scrollLeft]);
  elements.forEach((element, index) => {
    const [left, right] = distances[index].map((distance) => distance > 1);
    element.classList.toggle("overflows-left", left);
    element.classList.toggle("overflows-right", right);
    if (left || right) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  });
}

function observeOverflow() {
  const elements = [...document.querySelectorAll("pre, table, .math.display, .math.wide, dialog div")];
  const observer = new ResizeObserver((changes) => {
    // In the next frame, because the hint changes the observed height.
    requestAnimationFrame(() => markOverflow(changes.map(({ target }) => target)));
  });
  markOverflow(elements);
  for (const element of elements) {
    observer.observe(element);
    element.addEventListener("scroll", () => markOverflow([element]));
  }
}

// Makes "Ausreißer" equal to "Ausreisser", and "Schätzer" to "Schaetzer".
function normaliseText(text) {
  const letters = text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  const folded = letters.replaceAll("ß", "ss").replace(/([aou])e/g, "$1");
  return folded.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

// A link to a section that also names the term to show in it.
function addTerm(url, term) {
  return url.replace("#", `?${new URLSearchParams({ term })}#`);
}

// The block of a section that defines `term`, or else the first one that contains it.
function findPassage(heading, term) {
  const blocks = [];
  for (let block = heading; (block = block.nextElementSibling) && !/^H\d$/.test(block.tagName); ) {
    blocks.push(block);
  }
  const getText = (element) => normaliseText(element.textContent);
  const definesTerm = (block) => [...block.querySelectorAll("strong, strong + em")].some((e) => getText(e) === term);
  return blocks.find(definesTerm) ?? blocks.find((block) => getText(block).includes(term));
}

function scrollToTarget() {
  const target = document.querySelector(":target");
  target?.scrollIntoView();
  const term = normaliseText(new URLSearchParams(location.search).get("term") ?? "");
  const passage = term && target?.matches("article > *") && findPassage(target, term);
  if (!passage) return;
  passage.classList.add("passage");
  if (passage.getBoundingClientRect().bottom > innerHeight) passage.scrollIntoView();
}

async function startPage() {
  const loaded = new Promise((done) => addEventListener("load", done));
  await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const navigation = document.getElementById("navigation");
  navigation.addEventListener("click", (event) => event.target.href && navigation.hidePopover());
  for (const link of document.querySelectorAll(".glossary td:last-child a")) {
    link.href = addTerm(link.href, link.closest("tr").cells[1].textContent);
  }
  enableEnlarging();
  await typesetFormulas();
  observeOverflow();
  await Promise.all([...document.querySelectorAll(".explorer")].map(startExplorer));
  await loaded; // until then, :target may match nothing
  // All this has moved the text. After Back or a reload, the scroll position is kept.
  if (performance.getEntriesByType("navigation")[0].type === "navigate") scrollToTarget();
}

window.pageReady = startPage();
