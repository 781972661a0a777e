// The panels beside the slide in the speaker view: the next step, the time, the notes.

// In ms since the epoch. The URL carries it on to the next deck.
let startTime = Number(new URLSearchParams(location.search).get("speaker"));

function createSpeakerUrl(pathname) {
  const search = `?speaker=${startTime || Date.now()}`;
  return Object.assign(new URL(location), { pathname, search, hash: "" }).href;
}

function showNextStep() {
  const { h, f = -1 } = Reveal.getIndices();
  const hasFragment = Reveal.availableFragments().next;
  const slide = Reveal.getSlide(hasFragment ? h : h + 1);
  const preview = document.querySelector("#speaker-preview");
  if (!slide) return preview.replaceChildren();
  typesetFormulas(slide);
  const page = slide.querySelector(".page").cloneNode(true);
  for (const fragment of page.querySelectorAll(".fragment")) {
    const isShown = hasFragment && fragment.dataset.fragmentIndex <= f + 1;
    fragment.style.visibility = isShown ? "visible" : "hidden";
  }
  // An explorer appears as its still.
  page.querySelectorAll(".explorer > :not(img)").forEach((chart) => chart.remove());
  page.querySelectorAll(".explorer").forEach((explorer) => explorer.removeAttribute("class"));
  preview.replaceChildren(page);
}

function showNotes() {
  const panel = document.querySelector("#speaker-text");
  panel.innerHTML = Reveal.getCurrentSlide().querySelector(".notes")?.innerHTML ?? "";
  panel.scrollTop = 0;
}

function showTime() {
  const seconds = Math.floor((Date.now() - startTime) / 1000);
  const elapsed = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  document.querySelector("#speaker-elapsed").textContent = elapsed;
  document.querySelector("#speaker-clock").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
}

function startSpeakerView() {
  document.title = translate(`Speaker view: ${document.title}`);
  document.body.append(document.getElementById("speaker-view").content);
  startTime ||= Date.now();
  document.querySelector("#speaker-time button").addEventListener("click", ({ target }) => {
    startTime = Date.now();
    showTime();
    target.blur(); // the next Space is for the deck
  });
  const preview = document.querySelector("#speaker-preview");
  const fitPreview = () => preview.style.setProperty("--scale", preview.clientWidth / 1280);
  new ResizeObserver(fitPreview).observe(preview);
  for (const type of ["slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(type, showNextStep);
  Reveal.on("slidechanged", showNotes);
  setInterval(showTime, 250);
  showNextStep();
  showNotes();
  showTime();
}
