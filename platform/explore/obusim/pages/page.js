"use strict";

const plots = JSON.parse(document.getElementById("plots").textContent);
const options = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
  toImageButtonOptions: { format: "svg" },
};

function draw(element, view) {
  const views = plots[element.dataset.name];
  const [, figure] = views.find(([name]) => name === view) ?? views[0];
  Plotly.react(element, figure.data, figure.layout, options);
}

function sortBy(header) {
  const isRising = header.ariaSort !== "ascending";
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = isRising ? "ascending" : "descending";
  const collator = new Intl.Collator("en", { numeric: true });
  const body = header.closest("table").tBodies[0];
  const rows = [...body.rows].sort((one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[header.cellIndex]);
    // A cell without a number comes last either way.
    const gap = ("order" in b.dataset) - ("order" in a.dataset);
    const rank =
      "order" in a.dataset ? a.dataset.order - b.dataset.order : collator.compare(a.textContent, b.textContent);
    return gap || (isRising ? rank : -rank);
  });
  body.append(...rows);
}

for (const element of document.querySelectorAll(".plot")) draw(element);
for (const menu of document.querySelectorAll("select")) {
  menu.selectedIndex = 0;
  menu.addEventListener("change", () => {
    const group = `[data-group="${menu.dataset.group}"]`;
    const view = [...document.querySelectorAll(`select${group}`)].map((one) => one.value).join("\t");
    for (const element of document.querySelectorAll(`.plot${group}`)) draw(element, view);
  });
}
for (const header of document.querySelectorAll("th")) header.addEventListener("click", () => sortBy(header));
