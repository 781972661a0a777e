// Typesets every `.math` element of a page. Load it before MathJax.

window.MathJax = {
  startup: { typeset: false },
  tex: { packages: { "[-]": ["noerrors", "noundefined"] } }, // faulty TeX says so
  svg: { fontCache: "none", mtextInheritFont: true },
  options: { enableMenu: false }, // its entries would load further scripts
};

async function typesetFormulas() {
  if (!MathJax.startup.promise) return;
  await MathJax.startup.promise;
  const cache = new Map(); // most formulas are a symbol that occurs many times
  for (const formula of document.querySelectorAll(".math")) {
    const [display, key] = [formula.matches(".display"), formula.outerHTML];
    if (!cache.has(key)) cache.set(key, MathJax.tex2svg(formula.textContent, { display }));
    formula.replaceChildren(cache.get(key).cloneNode(true));
    // A wide formula shrinks this far before it scrolls.
    const svg = formula.querySelector("svg");
    const width = svg.getAttribute("width"); // in ex
    svg.style.minWidth ||= `calc(0.7 * ${width})`;
    formula.classList.toggle("wide", parseFloat(width) > 40);
  }
  MathJax.startup.document.clear().updateDocument(); // adds MathJax's styles
}
