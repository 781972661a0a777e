// Finds the slides that do not fit, with all their fragments shown.

// A figure's labels are about 14 px in the notebook, and so 16.5 px at this scale.
const SMALLEST_SCALE = 1.15;

// For the body of a deck, a list of problems for each slide.
async function checkSlides(body) {
  await deckReady;
  const copy = document.createElement("template");
  copy.innerHTML = body;
  const stage = document.body.appendChild(document.createElement("div"));
  stage.style = "position: absolute; top: 0; left: 0; visibility: hidden";
  stage.append(...copy.content.querySelectorAll(".macros, .page"));
  typesetFormulas(stage);
  // A formula's size is in its attributes, and laying out its glyphs is slow.
  for (const svg of stage.querySelectorAll("mjx-container > svg")) {
    if (!svg.querySelector("[data-mjx-error]")) svg.replaceChildren();
  }
  const loading = [...stage.querySelectorAll("img[src]")].filter((img) => !img.complete);
  await Promise.all(
    loading.map((img) => new Promise((done) => (img.onload = img.onerror = done))),
  );
  const found = [...stage.querySelectorAll(".page")].map(findProblems);
  stage.remove();
  return found;
}

// Returns at once, so that the caller can work while the browser measures.
function startChecks(bodies) {
  const later = new Promise((start) => setTimeout(start, 20));
  window.checks = later.then(async () => {
    const results = [];
    for (const body of bodies) {
      results.push(await checkSlides(body));
      MathJax.startup.getComponents(); // discards the TeX commands that the deck defined
    }
    return results;
  });
}

function findProblems(page) {
  const problems = [];
  const box = page.getBoundingClientRect();
  const style = getComputedStyle(page);
  const parts = [...page.querySelectorAll(".step > *, table, pre, mjx-container > svg")];
  const measureOverflow = (edge, limit) => Math.round(Math.max(0, ...parts.map(edge)) - limit);
  const bottom = (part) => part.getBoundingClientRect().bottom;
  const right = (part) => {
    const { left, width } = part.getBoundingClientRect();
    return left + Math.max(width, part.scrollWidth);
  };
  const excessHeight = measureOverflow(bottom, box.bottom - parseFloat(style.paddingBottom));
  const excessWidth = measureOverflow(right, box.right - parseFloat(style.paddingRight));
  if (excessHeight > 1) problems.push(`overflows in height by ${excessHeight} px: split it`);
  if (excessWidth > 1) problems.push(`overflows in width by ${excessWidth} px: break the long line`);

  for (const img of page.querySelectorAll("figure > img")) {
    // A picture of no stated size counts as no larger than one of the course's.
    const aspect = img.naturalHeight / img.naturalWidth;
    const nominalWidth = img.style.getPropertyValue("--width") || Math.min(760, 380 / aspect);
    const minWidth = SMALLEST_SCALE * nominalWidth;
    const missingHeight = Math.round(minWidth * aspect - img.offsetHeight);
    if (minWidth > img.offsetWidth + 1) {
      problems.push("the figure is too small to read: draw it less wide");
    } else if (missingHeight > 0) {
      problems.push(`the figure is too small to read: it needs ${missingHeight} px more height`);
    }
  }
  for (const error of page.querySelectorAll("[data-mjx-error]")) {
    problems.push(`faulty formula: ${error.dataset.mjxError}`);
  }
  return problems;
}

// What `course slides` prints, for someone whose browser it cannot drive.
async function showCheck(body) {
  const lines = (await checkSlides(body)).flatMap((problems, index) =>
    problems.map((problem) => `Slide ${index + 1}: ${problem}`),
  );
  const list = document.body.appendChild(document.createElement("pre"));
  list.className = "check";
  list.textContent = lines.join("\n") || "All slides fit.";
}
