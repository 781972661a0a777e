// Searches `searchIndex`, which has one entry for each section of the site.

const MAX_RESULTS = 50;

// Zero if a word is missing. The section that defines the query scores highest.
function scoreSection(section, query) {
  section.normalised ??= [section.heading, section.text, section.code].map(normaliseText);
  const [heading, text, code] = section.normalised;
  const all = `${heading} ${text} ${code}`;
  if (!query.split(" ").every((word) => all.includes(word))) return 0;
  const terms = section.terms.map(normaliseText);
  const phraseCount = text.split(query).length - 1;
  return (
    1 +
    1000 * terms.includes(query) +
    100 * terms.some((term) => ` ${term}`.includes(` ${query}`)) +
    20 * heading.includes(query) +
    Math.min(phraseCount, 10)
  );
}

function findSections(query) {
  return searchIndex
    .map((section) => ({ section, score: scoreSection(section, query) }))
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score)
    .map(({ section }) => section);
}

function createResult(section, query) {
  const sentences = section.text.trim().split(/(?<=[.?!]) /);
  const index = sentences.findIndex((sentence) => normaliseText(sentence).includes(query));
  const excerpt = sentences.slice(Math.max(index, 0)).join(" ");
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const item = create("li");
  item.append(
    create("a", { href: addTerm(section.url, query), textContent: section.heading }),
    create("small", { textContent: section.page }),
    create("p", { textContent: excerpt.replace(/^(.{220}\S*) .*/, "$1 …") }),
  );
  return item;
}

function showResults() {
  const typed = new URLSearchParams(location.search).get("q") ?? "";
  document.querySelector("[name=q]").value = typed;
  const query = normaliseText(typed);
  const matches = query ? findSections(query) : [];
  const items = matches.slice(0, MAX_RESULTS).map((section) => createResult(section, query));
  document.querySelector(".results").append(...items);
  document.querySelector("[role=status]").textContent =
    matches.length > MAX_RESULTS
      ? translate(`Sections found: ${matches.length}, of which ${MAX_RESULTS} are listed.`)
      : translate(`Sections found: ${matches.length}.`);
}

showResults();
