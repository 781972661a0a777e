// Starts an explorer: an element that holds a still picture, its Vega spec in
// data-spec, and "vega" or "vega-lite" in data-mode. Needs `vegaEmbed`.
// The chart is added as a child, and the element gets the class "live".
async function embedExplorer(element) {
  const chart = element.appendChild(document.createElement("div"));
  // Keys pressed on a control belong to it, and must not also turn the page.
  chart.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") || ["Home", "End", " "].includes(event.key)) {
      event.stopPropagation();
    }
  });
  const { view } = await vegaEmbed(chart, JSON.parse(element.dataset.spec), {
    mode: element.dataset.mode,
    renderer: "svg",
    actions: false,
    defaultStyle: false,
  });
  element.classList.add("live");
  return { chart, view };
}
