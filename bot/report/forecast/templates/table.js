// The table of files or functions. It sorts all that are shown, and makes rows for the first few.

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const LARGEST_FIRST = ["risk", "lines", "fixes"];

// An order is a column's name, after a minus sign if it descends.
function createTable(open, reorder) {
  const [body, more] = ["#files tbody", "#more"].map(find);
  const headers = [...document.querySelectorAll("[data-sort]")];
  let [items, numberedBy, column, sign] = [[], "rank", "order", 1];

  function row(item) {
    const cell = (className, ...content) => make("td", { className }, ...content);
    const apart = item.file?.apart ? `${item.file.apart}, ${item.file.name}:${item.start}` : item.apart;
    const folder = apart
      ? make("div", { className: "note", title: item.folder }, `in ${apart}`)
      : make("div", { className: "note tail" }, make("bdi", {}, item.folder));
    return make(
      "tr",
      { onclick: () => open(item) },
      cell("number", number(item[numberedBy])),
      cell("", make("button", {}, fullName(item)), folder),
      cell("number", pill(item.risk), item.expectedFixes && make("div", { className: "note" }, fewFixes(item))),
      cell("number", number(item.lines)),
      cell("number wide", number(item.fixes)),
      cell("wide why note", item.reasons[0]),
    );
  }

  function addRows(count) {
    const start = body.rows.length;
    body.append(...items.slice(start, start + count).map(row));
    more.hidden = body.rows.length === items.length;
    return body.rows[start];
  }

  for (const header of headers) {
    header.addEventListener("click", () => {
      const chosen = header.dataset.sort;
      const descends = chosen === column ? sign > 0 : LARGEST_FIRST.includes(chosen);
      reorder(descends ? `-${chosen}` : chosen);
    });
  }
  more.addEventListener("click", () => addRows(MORE_ROWS).querySelector("button").focus());

  // `field` holds the number in the first column.
  return function show(shown, noun, field, order) {
    const named = order.replace(/^-/, "");
    const isKnown = headers.some((header) => header.dataset.sort === named);
    [column, sign] = isKnown ? [named, order === named ? 1 : -1] : ["order", 1];
    const key = column === "order" ? field : column;
    numberedBy = field;
    items = shown.toSorted(
      (a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])) || a[field] - b[field],
    );
    for (const header of headers) {
      const way = sign > 0 ? "ascending" : "descending";
      header.parentNode.setAttribute("aria-sort", header.dataset.sort === column ? way : "none");
    }
    find('[data-sort="path"]').textContent = noun === "file" ? "File" : "Function";
    body.replaceChildren();
    addRows(FIRST_ROWS);
  };
}
