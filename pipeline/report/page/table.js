
// The table of images. Only one screenful is in the document at a time, however
// many rows there are. Names go in as text and never as markup.
const table = (() => {
  const rows = JSON.parse(byId("data").textContent), { columns } = index;
  const pageSize = 25, body = byId("rows").tBodies[0], pictured = index.spots.length;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const numberOf = Object.fromEntries(columns.map((column, n) => [column.key, n]));
  const visible = columns.filter(column => !column.hidden);
  const flagged = new Set();

  const sorted = rows.map((_, row) => row); // most in need of a look first
  let listed = sorted, first = 0, current = 0;

  function percent(share) {
    const gap = 100 * Math.min(Math.abs(share), Math.abs(1 - share));
    return (100 * share).toFixed(gap && Math.max(1, 1 - Math.floor(Math.log10(gap)))) + "%";
  }
  const spell = {
    text: String,
    count: number => number.toLocaleString("en"),
    rate: share => Number((100 * share).toFixed(6)) + "%",
    share: percent,
    decimal: number => number === "Infinity" ? "∞" :
      Math.abs(number) < 1000 ? number.toFixed(2) : spell.count(Math.round(number)),
    number: String,
    seconds: number => spell.decimal(1000 * number),
  };
  const value = (row, key) => rows[row][numberOf[key]] ?? null;
  const text = (row, key) => value(row, key) === null ? "" : spell[columns[numberOf[key]].kind](value(row, key));
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function drawRows() {
    body.replaceChildren();
    for (const row of listed.slice(first, first + pageSize)) {
      const line = body.insertRow(), name = line.appendChild(element("th", { scope: "row", className: "text" }));
      name.append(pictured ? element("button", { type: "button", textContent: text(row, "name") }) : text(row, "name"));
      line.append(...visible.slice(1).map(({ key, kind }) =>
        element("td", { className: kind, textContent: text(row, key) })));
      line.classList.toggle("pictured", row < pictured);
      if (pictured) line.onclick = () => table.onchoose(row);
    }
    const end = Math.min(first + pageSize, listed.length);
    byId("range").textContent =
      end ? `${spell.count(first + 1)}–${spell.count(end)} of ${spell.count(listed.length)}` : "Nothing matches";
    byId("back").ariaDisabled = first === 0;
    byId("forward").ariaDisabled = end === listed.length;
    markRows();
  }

  function markRows() {
    [...body.rows].forEach((line, n) => {
      line.ariaCurrent = pictured && listed[first + n] === current ? "true" : null;
      line.classList.toggle("flagged", flagged.has(listed[first + n]));
    });
  }

  function turnTo(start) {
    if (start === first || start < 0 || start >= listed.length) return markRows();
    first = start;
    drawRows();
  }

  // Marks the row that the viewer shows, and turns to it.
  function select(row) {
    current = row;
    turnTo(Math.floor(listed.indexOf(row) / pageSize) * pageSize);
  }

  const fold = text => text.normalize().toLowerCase();

  // Returns a test for one word of the filter. A name need only contain the word, but the other
  // columns must equal it, so that 5% does not find 15%, nor sync async. 0.05 is 5% too.
  function matcher(word) {
    const isPercent = word.endsWith("%"), number = parseFloat(word) / (isPercent ? 100 : 1);
    const isNumber = /^(\d+\.?\d*|\.\d+)%?$/.test(word);
    const inName = isNumber && isPercent ?
      name => name.match(/[\d.]*\d%/g)?.includes(word) : name => name.includes(word);
    const words = row => ["status", "rule", "update", "stored", "ending", "done", "reason"]
      .flatMap(key => fold(String(value(row, key) ?? "")).split(/[\s,;:]+/));
    return row => inName(fold(value(row, "name"))) || words(row).includes(word) ||
      isNumber && value(row, "noise") !== null && Math.abs(value(row, "noise") - number) < 1e-9 ||
      word === "flagged" && flagged.has(row);
  }

  function applyFilter() {
    const tests = fold(byId("filter").value).replace(/\s+%/g, "%").split(/\s+/).filter(Boolean).map(matcher);
    listed = sorted.filter(row => tests.every(test => test(row)));
    first = 0;
    drawRows();
  }

  // Sorts by a column, with empty cells last, and the other way at the next click.
  function sortBy({ key, kind }, header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = kind === "text" ? collator.compare : (a, b) => a === b ? 0 : Number(a) - Number(b);
    sorted.sort((i, j) => {
      const a = value(i, key), b = value(j, key);
      return a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b);
    });
    applyFilter();
    table.onlist();
  }

  for (const column of visible) {
    const header = element("th", { scope: "col", className: column.kind });
    const onclick = () => sortBy(column, header);
    header.append(element("button", { type: "button", textContent: column.label, onclick }));
    byId("rows").tHead.rows[0].append(header);
  }
  byId("filter").oninput = () => (applyFilter(), table.onlist());
  byId("back").onclick = () => turnTo(first - pageSize);
  byId("forward").onclick = () => turnTo(first + pageSize);

  // The owner sets onchoose, for a row that was clicked, and onlist, for a new order or filter.
  return {
    length: rows.length, visible, flagged, value, text, count: spell.count, listed: () => listed, select, applyFilter,
  };
})();
