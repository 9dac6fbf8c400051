// Sorts and filters the findings. The address holds the choices, so a view can be linked to.
"use strict";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const table = /** @type {HTMLTableElement} */ (document.getElementById("list"));
const cards = /** @type {HTMLElement} */ (document.getElementById("cards"));
const fields = [...form.querySelectorAll("select"), ...form.querySelectorAll("input")];
const headings = [...table.querySelectorAll("th")];
const findings = [...table.tBodies[0].rows].map((row, index) => ({
  row,
  card: /** @type {HTMLElement} */ (cards.children[index]),
}));
const choices = new URLSearchParams(location.search);

/** @param {Element} element */
const textOf = (element) => (element.textContent ?? "").trim().toLowerCase();

/** @param {typeof findings[number]} finding */
function isWanted({ row, card }) {
  return fields.every(({ name, value }) =>
    name === "text"
      ? textOf(card).includes(value.toLowerCase())
      : !value || (row.dataset[name] ?? "").split(" ").includes(value));
}

function show() {
  const sort = choices.get("sort") ?? "";
  const direction = sort.startsWith("-") ? -1 : 1;
  const column = Math.max(0, headings.findIndex((it) => textOf(it) === sort.replace("-", "")));
  /** @param {HTMLTableRowElement} row */
  const key = (row) => textOf(row.cells[column]).replaceAll(",", "");
  const sorted = [...findings].sort(
    (a, b) => direction * key(a.row).localeCompare(key(b.row), "en", { numeric: true }));
  for (const finding of sorted) {
    finding.row.hidden = finding.card.hidden = !isWanted(finding);
    table.tBodies[0].append(finding.row);
    cards.append(finding.card);
  }
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", direction < 0 ? "descending" : "ascending");
  const shown = findings.filter(({ row }) => !row.hidden).length;
  form.querySelector("output")?.replaceChildren(`${shown} of ${findings.length}`);
}

/**
 * @param {string} name
 * @param {string} value
 */
function choose(name, value) {
  choices.set(name, value);
  history.replaceState(null, "", `?${choices}`);
  show();
}

for (const field of fields) {
  field.value = choices.get(field.name) ?? field.value;
  field.addEventListener("input", () => choose(field.name, field.value));
}
for (const heading of headings) {
  const isAscending = () => heading.getAttribute("aria-sort") === "ascending";
  heading.addEventListener("click", () => choose("sort", (isAscending() ? "-" : "") + textOf(heading)));
}
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
show();
