
// The table of images. Only one screenful is in the document at a time, however
// many rows there are. Names go in as text and never as markup.
(() => {
  const { columns, rows, pictures } = JSON.parse(byId("data").textContent);
  const pageSize = 25;
  const body = byId("rows").tBodies[0], pictureCount = pictures.length;
  const collator = new Intl.Collator(undefined, { numeric: true });

  let sorted = rows.map((_, index) => index); // most in need of a look first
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
    decimal: number => number === "Infinity" ? "∞" : Math.abs(number) < 1000 ? number.toFixed(2) : spell.count(Math.round(number)),
    seconds: number => spell.decimal(1000 * number),
  };
  const cellText = (index, n) => rows[index][n] === null ? "" : spell[columns[n].kind](rows[index][n]);

  function drawRows() {
    body.replaceChildren();
    for (const index of listed.slice(first, first + pageSize)) {
      const line = body.insertRow();
      columns.forEach((column, n) => Object.assign(line.insertCell(), { className: column.kind, textContent: cellText(index, n) }));
      if (!pictureCount) continue;
      if (index === current) line.ariaCurrent = "true";
      if (pictures[index]) line.className = "pictured";
      line.tabIndex = 0;
      line.onclick = () => {
        select(index);
        byId("viewer").scrollIntoView({ block: "nearest" });
      };
      line.onkeydown = event => event.key === "Enter" && line.click();
    }
    const end = Math.min(first + pageSize, listed.length), place = listed.indexOf(current);
    byId("range").textContent = end ? `${spell.count(first + 1)}–${spell.count(end)} of ${spell.count(listed.length)}` : "Nothing matches";
    byId("back").disabled = first === 0;
    byId("forward").disabled = end === listed.length;
    byId("previous").disabled = place <= 0;
    byId("next").disabled = place === listed.length - 1;
  }

  function select(index) {
    current = index;
    const told = ["page", "rule", "update", "stored", "noise", "trial", "errors_removed", "errors_after", "changed", "reason"];
    const about = columns.flatMap((column, n) =>
      told.includes(column.key) && rows[index][n] !== null ? `${column.label.toLowerCase()}: ${cellText(index, n)}` : []);
    const picture = pictures[index];
    if (picture?.cropped) about.push(`showing ${picture.width}×${picture.height} from (${picture.left}, ${picture.top})`);
    byId("shown").textContent = rows[index][0];
    byId("about").textContent = about.join(" · ");
    first = Math.floor(listed.indexOf(index) / pageSize) * pageSize;
    drawRows();
    viewer.show(picture);
  }

  function applyFilter() {
    const fold = text => text.normalize().toLowerCase();
    const words = fold(byId("filter").value).split(/\s+/).filter(Boolean);
    const searched = columns.flatMap((column, n) => ["text", "rate"].includes(column.kind) && column.key !== "recalled" ? n : []);
    listed = !words.length ? sorted : sorted.filter(index => {
      const text = fold(searched.map(n => cellText(index, n)).join(" "));
      return words.every(word => text.includes(word));
    });
    first = 0;
    drawRows();
  }

  // Sorts by a column, with empty cells last, and the other way at the next click.
  function sortBy(n, header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = columns[n].kind === "text" ? collator.compare : (a, b) => a === b ? 0 : Number(a) - Number(b);
    sorted.sort((i, j) => {
      const a = rows[i][n], b = rows[j][n];
      return a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b);
    });
    applyFilter();
  }

  for (const link of document.querySelectorAll("figure a")) {
    const chart = link.closest("figure").querySelector("img");
    Object.assign(link, { href: chart.src, download: chart.alt.toLowerCase().replace(/\W+/g, "-") + ".svg", hidden: false });
  }
  if (!rows.length) return;

  columns.forEach((column, n) => {
    const header = Object.assign(document.createElement("th"), { scope: "col", className: column.kind });
    header.append(Object.assign(document.createElement("button"), { type: "button", textContent: column.label, onclick: () => sortBy(n, header) }));
    byId("rows").tHead.rows[0].append(header);
  });
  byId("filter").oninput = applyFilter;
  byId("back").onclick = () => (first -= pageSize, drawRows());
  byId("forward").onclick = () => (first += pageSize, drawRows());
  byId("previous").onclick = () => select(listed[listed.indexOf(current) - 1]);
  byId("next").onclick = () => select(listed[listed.indexOf(current) + 1]);
  byId("absent").textContent = `No picture: to stay small, this page holds them for ${spell.count(pictureCount)} of its ` +
    `${spell.count(rows.length)} rows, which are named in blue.`;
  byId("images").hidden = false;
  byId("viewer").hidden = !pictureCount;
  if (pictureCount) select(0);
  else drawRows();
})();
