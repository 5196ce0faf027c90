"use strict";
const [search, statuses, count, expand] = ["search", "status", "count", "expand"].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll(".requirement")];
const groups = [...document.querySelectorAll(".group")];
// Beyond this many, a requirement's details are built only when it is opened.
const MOST_BUILT = 300;
const texts = new Map();

function build(row) {
  const source = row.querySelector(":scope > noscript");
  if (source) source.outerHTML = source.textContent;
}

function text(row) {
  if (!texts.has(row)) texts.set(row, `${row.firstChild.textContent} ${row.parentNode.firstChild.textContent}`.toLowerCase());
  return texts.get(row);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const fits = (!statuses.value || row.dataset.status === statuses.value) && words.every((word) => text(row).includes(word));
    if (row.hidden === fits) row.hidden = !fits;
  }
  for (const group of groups) group.hidden = !group.querySelector(".requirement:not([hidden])");
  const shown = rows.filter((row) => !row.hidden).length;
  count.value = `${shown} of ${rows.length} shown`;
  expand.disabled = shown > MOST_BUILT;
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const details = target?.closest("details");
  if (!details) return;
  if (details.hidden) {
    search.value = statuses.value = "";
    filter();
  }
  build(details);
  details.open = true;
  target.scrollIntoView({ block: target === details ? "start" : "center" });
  if (target === details) details.firstChild.focus({ preventScroll: true });
}

search.form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", filter);
statuses.addEventListener("change", filter);
expand.addEventListener("click", () => {
  const shown = rows.filter((row) => !row.hidden);
  const opens = shown.some((row) => !row.open);
  for (const row of shown) row.open = opens;
  expand.textContent = opens ? "Close those shown" : "Open those shown";
});
document.getElementById("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
document.addEventListener("toggle", (event) => build(event.target), true);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.status) {
    [search.value, statuses.value] = ["", link.dataset.status];
    filter();
  } else if (link?.hash === location.hash) {
    reveal(link.hash);
  }
});
addEventListener("hashchange", () => reveal(location.hash));

if (rows.length <= MOST_BUILT) rows.forEach(build);
filter();
reveal(location.hash);
