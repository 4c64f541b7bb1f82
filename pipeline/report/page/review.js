
// Steps through the doubtful marks of the pages that the table lists, and keeps the reader's flags.
(() => {
  const { flagged, value, text, count } = table, pictured = index.spots.length;
  const flagsKey = `hopdenoise ${location.pathname} ${index.job}`;
  let row = 0, stop = 0; // a page has a stop for each doubtful mark, or else one
  let loaded = { row: -1 };

  const stops = row => Math.max(index.spots[row]?.length ?? 0, 1);
  const route = () => table.listed().filter(row => row < pictured);

  // Returns the row so many pages on. From a row that is not on the route, the way on is its start.
  function neighbour(pages) {
    const rows = route(), place = rows.indexOf(row);
    return place < 0 && pages < 0 ? undefined : rows[place + pages];
  }

  function describe() {
    const rows = route(), place = rows.indexOf(row), marks = index.spots[row]?.length;
    const last = stop === stops(row) - 1 && neighbour(1) === undefined;
    const told = [
      "rule", "update", "stored", "noise", "temperature", "beta", "trial", "errors_removed", "errors_after", "changed",
    ];
    const facts = table.visible.filter(({ key }) => told.includes(key) && text(row, key))
      .map(({ key, label }) => `${label.toLowerCase()}: ${text(row, key)}`);
    byId("shown").textContent = text(row, "name") + (text(row, "page") && ", page " + text(row, "page"));
    byId("place").textContent = [
      place >= 0 && `${count(place + 1)} of ${count(rows.length)}`, marks && `mark ${stop + 1} of ${marks}`,
    ].filter(Boolean).join(" · ");
    byId("facts").textContent = [text(row, "reason"), text(row, "done"), ...facts].filter(Boolean).join(" · ");
    byId("previous").ariaDisabled = stop === 0 && neighbour(-1) === undefined;
    byId("next").ariaDisabled = last;
    byId("flag").ariaPressed = flagged.has(row);
    byId("flags").textContent = count(flagged.size);
    byId("save").ariaDisabled = !flagged.size;
    history.replaceState({ job: index.job, filter: byId("filter").value, row }, "");
  }

  function firstTrial() {
    const keys = ["name", "page", "rule", "update", "stored", "noise", "temperature", "beta"];
    const same = other => keys.every(key => value(other, key) === value(row, key));
    return value(row, "trial") > 1 ? index.spots.findIndex((_, other) => same(other)) : -1;
  }

  function showNone(why) {
    viewer.show(null);
    byId("why").textContent = why;
    byId("first-trial").hidden = firstTrial() < 0;
    byId("absent").hidden = false;
  }

  async function showPicture() {
    if (row >= pictured) {
      return showNone(value(row, "trial") > 1 ? "Pictures are kept for the first trial only." :
        `This file has room for the pictures of ${count(pictured)} rows, which are named in blue.`);
    }
    if (loaded.row !== row) loaded = { row, picture: pictures.load(row) };
    const wanted = loaded;
    const slow = setTimeout(() => wanted === loaded && wanted.row === row && showNone("Loading…"), 200);
    const picture = await wanted.picture;
    clearTimeout(slow);
    if (wanted.row !== row) return;
    if (!picture) return showNone("This file is cut short before the picture. Copy it again.");
    byId("absent").hidden = true;
    viewer.show(picture, index.spots[row], index.spots[row][stop]);
  }

  function go(to, toStop = 0) {
    if (to === undefined) return;
    [row, stop] = [to, toStop];
    table.select(row);
    showPicture();
    describe();
  }

  const next = () => stop + 1 < stops(row) ? go(row, stop + 1) : go(neighbour(1));
  const previous = () => stop > 0 ? go(row, stop - 1) : go(neighbour(-1), stops(neighbour(-1)) - 1);

  // A browser may deny a file its storage. Flags then last as long as the tab does.
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      onbeforeunload = () => flagged.size ? true : null;
    }
  }

  function flag() {
    if (!flagged.delete(row)) flagged.add(row);
    withStorage(storage => storage.setItem(flagsKey, JSON.stringify([...flagged])));
    byId("saved").textContent = "";
    table.select(row);
    describe();
  }

  function save() {
    if (!flagged.size) return void (byId("saved").textContent = "Flag some pages first.");
    const files = new Map([...flagged].map(row => [value(row, "name"), index.rawNames[row]]));
    const names = [...files.keys()].sort(), end = names.some(name => /[\r\n]/.test(name)) ? "\0" : "\n";
    const list = new Blob(names.flatMap(name => [files.get(name) ? fromBase64(files.get(name)) : name, end]));
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(list), download: "flagged.txt" }).click();
    byId("saved").textContent = `Saved ${count(names.length)} ${names.length > 1 ? "names" : "name"} in flagged.txt. ` +
      `To do only those files again, add: --files-from flagged.txt${end === "\0" ? " --null" : ""}`;
  }

  // Brings the picture into view, and gives it the arrow keys.
  function attend() {
    byId("stage").scrollIntoView({ block: "nearest" });
    byId("about").scrollIntoView({ block: "nearest" });
    byId("stage").focus({ preventScroll: true });
  }

  for (const link of document.querySelectorAll("figure a")) {
    const file = new XMLSerializer().serializeToString(link.closest("figure").querySelector("svg"));
    Object.assign(link, { href: "data:image/svg+xml," + encodeURIComponent(file), hidden: false });
  }
  if (!table.length) return;

  const keys = {
    ...viewer.keys, n: next, p: previous, f: flag, "]": () => go(neighbour(1)), "[": () => go(neighbour(-1)),
  };
  onkeydown = event => {
    const action = keys[event.key.toLowerCase()];
    // Other keys are the browser's when held with Alt or Ctrl, but brackets need AltGr on many keyboards.
    const browsers = event.metaKey || (event.altKey ? !"[]".includes(event.key) : event.ctrlKey);
    if (!action || !pictured || browsers || event.target.matches("#filter") || event.repeat && action === flag) return;
    event.preventDefault();
    attend();
    action();
  };
  table.onchoose = row => (attend(), go(row));
  table.onlist = describe;
  byId("first-trial").onclick = () => table.onchoose(firstTrial());
  for (const [id, onclick] of Object.entries({ next, previous, flag, save })) byId(id).onclick = onclick;

  // Going Back, or reloading, finds the filter and the page as they were left.
  const left = history.state?.job === index.job ? history.state : { filter: "", row: 0 };
  withStorage(storage => JSON.parse(storage.getItem(flagsKey) ?? "[]").forEach(row => flagged.add(row)));
  byId("filter").value = left.filter;
  byId("images").hidden = false;
  byId("viewer").hidden = !pictured;
  byId("no-pictures").hidden = pictured > 0;
  table.applyFilter();
  if (pictured) go(left.row);
})();
