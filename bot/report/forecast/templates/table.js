// The table. It sorts all the files that are shown, and makes rows for the first few.

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const LARGEST_FIRST = ["risk", "lines", "fixes"];

function createTable(pick) {
  const [body, more] = ["#files tbody", "#more"].map(find);
  const headers = [...document.querySelectorAll("[data-sort]")];
  let [files, order, column, sign] = [[], "rank", "order", 1];

  function row(file) {
    const cell = (className, ...content) => make("td", { className }, ...content);
    const folder = make("div", { className: "note tail" }, make("bdi", {}, file.folder));
    return make(
      "tr",
      { onclick: () => pick(file) },
      cell("number", number(file[order])),
      cell("", make("button", {}, file.name), folder),
      cell("number", pill(file.risk)),
      cell("number", number(file.lines)),
      cell("number wide", number(file.fixes)),
      cell("wide why note", file.reasons[0]),
    );
  }

  function addRows(count) {
    const start = body.rows.length;
    body.append(...files.slice(start, start + count).map(row));
    more.hidden = body.rows.length === files.length;
    return body.rows[start];
  }

  function sort() {
    const key = column === "order" ? order : column;
    files.sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])) || a.rank - b.rank);
    for (const header of headers) {
      const way = sign > 0 ? "ascending" : "descending";
      header.parentNode.setAttribute("aria-sort", header.dataset.sort === column ? way : "none");
    }
    body.replaceChildren();
    addRows(FIRST_ROWS);
  }

  for (const header of headers) {
    header.addEventListener("click", () => {
      const chosen = header.dataset.sort;
      sign = chosen === column ? -sign : LARGEST_FIRST.includes(chosen) ? -1 : 1;
      column = chosen;
      sort();
    });
  }
  more.addEventListener("click", () => addRows(MORE_ROWS).querySelector("button").focus());

  // `numberedBy` is the field in the first column.
  return function show(shown, numberedBy) {
    if (numberedBy !== order) [order, column, sign] = [numberedBy, "order", 1];
    files = shown;
    sort();
  };
}
