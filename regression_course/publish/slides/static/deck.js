// Starts the deck. Formulas and explorers wait until their slide is shown.

const isPrinting = location.search.includes("print-pdf");
const INPUT_KEYS = { range: /^(Arrow|Home|End)/, radio: /^(Arrow| )/, checkbox: /^ / };

function typesetFormulas(root) {
  const done = new Map(); // most formulas are a symbol that comes many times
  for (const formula of root.querySelectorAll(".math:not([role])")) {
    const [tex, key] = [formula.textContent, formula.outerHTML];
    if (!done.has(key)) {
      MathJax.texReset(); // a label may come twice, since the check typesets copies
      done.set(key, MathJax.tex2svg(tex, { display: formula.matches(".display") }));
    }
    formula.replaceChildren(done.get(key).cloneNode(true));
    formula.firstChild.setAttribute("aria-hidden", "true");
    formula.setAttribute("role", "math");
    formula.setAttribute("aria-label", tex);
  }
}

function startExplorers(slide) {
  slide.querySelectorAll(".explorer:not(.started)").forEach(async (element) => {
    element.classList.add("started");
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    if (!window.vegaEmbed) window.eval(document.getElementById("vega").textContent);
    const { chart, view } = await embedExplorer(element);
    chart.toggleAttribute("data-prevent-swipe", true);
    synchroniseExplorer(element, view);
    const fit = new ResizeObserver(() => {
      const scale = Math.min(
        element.offsetWidth / chart.offsetWidth,
        element.offsetHeight / chart.offsetHeight,
      );
      chart.style.transform = `translateX(-50%) scale(${scale})`;
    });
    fit.observe(element);
    fit.observe(chart);
  });
}

// reveal.js ignores every key while an input has the focus. So an input releases the
// focus on a key that it does not use, and the deck receives that key.
function forwardKey(event) {
  const ownKeys = INPUT_KEYS[event.target.type];
  if (!ownKeys || ownKeys.test(event.key) || /^(Tab|Shift)$/.test(event.key)) return;
  event.target.blur();
  event.stopPropagation();
  const copy = new KeyboardEvent("keydown", event);
  if (!document.dispatchEvent(copy)) event.preventDefault();
}

function prepareSlide() {
  typesetFormulas(Reveal.getCurrentSlide());
  if (!isPrinting) startExplorers(Reveal.getCurrentSlide());
}

function adjustLinks() {
  for (const link of document.querySelectorAll(".slides a[href]")) {
    const href = link.getAttribute("href");
    link.target = "_blank";
    if (/^(https?|mailto):/i.test(href)) continue;
    const heading = decodeURIComponent(link.hash.slice(2));
    const isHere = heading && link.pathname === location.pathname;
    const isDead = isHere && !document.getElementById(heading);
    // In a handout, a link to a deck would name a directory on the instructor's machine.
    if (isPrinting || isDead) link.removeAttribute("href");
    else if (!link.closest(".notes")) link.removeAttribute("target");
  }
}

async function startDeck() {
  const fonts = [...document.fonts].map((font) => font.load());
  await Promise.all([MathJax.startup.promise, ...fonts]);
  document.head.append(MathJax.svgStylesheet());
  const deck = document.querySelector(".reveal");
  if (!deck) return; // the page in which `course slides` measures
  if (location.search === "?check") showCheck(document.body.innerHTML);
  adjustLinks();
  typesetFormulas(isPrinting ? document : document.querySelector(".macros"));

  const laidOut = new Promise((done) => deck.addEventListener("pdf-ready", done));
  deck.addEventListener("slidechanged", prepareSlide);
  deck.addEventListener("overviewshown", () => typesetFormulas(deck));
  deck.addEventListener("keydown", forwardKey, { capture: true });
  document.body.classList.toggle("speaker", isSpeakerView);
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    controls: false,
    transition: "none",
    hash: true,
    slideNumber: "c/t",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    postMessage: false,
  });
  if (isPrinting) return void (await laidOut);
  prepareSlide();
  if (isSpeakerView) startSpeakerView();
  startSynchronisation();
}

window.deckReady = startDeck();
