
// Two views of one picture, side by side or under a slider, which move and zoom together.
const viewer = (() => {
  const stage = byId("stage"), split = byId("split");
  const panes = ["left", "right"].map(side => ({ canvas: byId(side), select: byId(side + "-layer") }));
  const zooms = [64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2].map(shrink => 1 / shrink)
    .concat([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]);

  let picture = null, spots = [], spot; // a spot is [x, y, width, height]
  let zoom = 1, chosenZoom = null; // the reader's choice carries over to the next page, and 0 means to fit
  let centre = { x: 0, y: 0 }, frame = 0;

  const room = () => ({ x: panes[0].canvas.clientWidth, y: panes[0].canvas.clientHeight });
  // Screen pixels for each pixel of the page, which differ between the axes of a fax.
  const scale = () => ({ x: zoom * picture.shape.X / picture.size.X, y: zoom * picture.shape.Y / picture.size.Y });

  function fittingZoom() {
    const fitting = Math.min(room().x / picture.shape.X, room().y / picture.shape.Y, zooms.at(-1));
    return fitting < 2 ? fitting : Math.floor(fitting);
  }

  function drawPane({ canvas, select }) {
    const ratio = devicePixelRatio, x = scale().x * ratio, y = scale().y * ratio;
    canvas.width = Math.round(room().x * ratio);
    canvas.height = Math.round(room().y * ratio);
    const left = Math.round(canvas.width / 2 - centre.x * x), top = Math.round(canvas.height / 2 - centre.y * y);
    const context = canvas.getContext("2d");
    context.setTransform(x, 0, 0, y, left, top);
    pictures.paint(context, picture, select.value);
    context.resetTransform();
    context.strokeStyle = "#009e73";
    for (const ringed of spots) {
      const [spotX, spotY, width, height] = ringed, gap = 8 * ratio;
      context.lineWidth = (ringed === spot ? 3 : 1) * ratio;
      context.beginPath();
      context.roundRect(left + spotX * x - gap, top + spotY * y - gap, width * x + 2 * gap, height * y + 2 * gap, gap);
      context.stroke();
    }
  }

  // A page that fits stays in the middle, and a larger one leaves no gap at its edges.
  function keepInView() {
    const keep = (at, whole, seen) => whole <= seen ? whole / 2 : clamp(at, seen / 2, whole - seen / 2);
    centre = {
      x: keep(centre.x, picture.size.X, room().x / scale().x),
      y: keep(centre.y, picture.size.Y, room().y / scale().y),
    };
  }

  function draw() {
    if (!picture) return;
    keepInView();
    byId("zoom").value = Math.round(100 * zoom) + "%";
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => picture && panes.forEach(drawPane));
  }

  function moveBy(x, y) {
    if (!picture) return;
    centre = { x: centre.x + x / scale().x, y: centre.y + y / scale().y };
    draw();
  }

  // Zooms, keeping still the point under the pointer, if there is one.
  function zoomTo(next, pointer) {
    if (!picture) return;
    let x = 0, y = 0;
    if (pointer) {
      const boxes = panes.map(({ canvas }) => canvas.getBoundingClientRect());
      const box = boxes.findLast(({ left, top }) => left <= pointer.clientX && top <= pointer.clientY) ?? boxes[0];
      x = pointer.clientX - box.left - box.width / 2;
      y = pointer.clientY - box.top - box.height / 2;
    }
    centre = { x: centre.x + x / scale().x, y: centre.y + y / scale().y };
    zoom = chosenZoom = clamp(next, Math.min(fittingZoom(), 1), zooms.at(-1));
    moveBy(-x, -y);
  }

  function fit() {
    if (picture) zoomTo(fittingZoom());
    chosenZoom = 0;
  }

  const zoomIn = () => zoomTo(zooms.find(step => step > zoom) ?? zoom);
  const zoomOut = () => zoomTo(zooms.findLast(step => step < zoom) ?? zoom);

  function moveDivider(percent) {
    split.value = percent;
    stage.style.setProperty("--split", split.value + "%");
  }

  // One pointer drags the picture or the divider, and two pinch.
  const pointers = new Map();
  stage.onpointerdown = down => {
    if (down.button !== 0 || !picture) return;
    stage.setPointerCapture(down.pointerId);
    pointers.set(down.pointerId, { x: down.clientX, y: down.clientY, onDivider: down.target === byId("divider") });
  };
  stage.onpointermove = ({ pointerId, clientX: x, clientY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    const other = [...pointers.values()].find(pointer => pointer !== last), box = stage.getBoundingClientRect();
    if (other) {
      const apart = (fromX, fromY) => Math.max(Math.hypot(fromX - other.x, fromY - other.y), 1);
      zoomTo(zoom * apart(x, y) / apart(last.x, last.y), { clientX: other.x, clientY: other.y });
    } else if (last.onDivider) {
      moveDivider(100 * (x - box.left) / box.width);
    } else {
      moveBy(last.x - x, last.y - y);
    }
    Object.assign(last, { x, y });
  };
  stage.onpointerup = stage.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  stage.ondblclick = event => zoomTo(zoom * (event.shiftKey ? 0.5 : 2), event);
  stage.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return; // a pinch on a touchpad comes with Ctrl
    event.preventDefault();
    zoomTo(zoom * Math.exp(-clamp(event.deltaY, -30, 30) / 100), event);
  }, { passive: false });
  stage.onkeydown = event => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveBy(way[0] * room().x / 5, way[1] * room().y / 5);
  };

  split.oninput = () => moveDivider(split.value);
  byId("overlay").onchange = ({ target }) => split.hidden = !stage.classList.toggle("overlay", target.checked);
  panes.forEach(({ select }) => select.onchange = draw);
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("zoom-actual").onclick = () => zoomTo(1);
  byId("zoom-fit").onclick = fit;
  new ResizeObserver(draw).observe(panes[0].canvas);

  // Shows a picture, or none, with rings around its spots. It opens enlarged on the given spot or, with
  // none, at 1:1 where most changed, since shrinking hides both noise and damage.
  function show(shown, allSpots = [], current) {
    [picture, spots, spot] = [shown, allSpots, current];
    byId("ring-key").hidden = !spots.length;
    byId("reduced").hidden = !picture?.overview;
    if (!picture) return;
    const names = [...picture.views.keys()];
    panes.forEach(({ select }, n) => {
      const chosen = names.includes(select.value) ? select.value : [names[0], names.at(-1)][n];
      select.replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
    });
    zoom = chosenZoom ?? (spot ? 2 : 1);
    centre = { x: picture.focus.X, y: picture.focus.Y };
    if (spot) {
      const [x, y, width, height] = spot;
      centre = { x: x + width / 2, y: y + height / 2 };
      if (zoom) zoom *= Math.min(1, 0.85 * room().x / scale().x / width, 0.85 * room().y / scale().y / height);
    }
    zoom = Math.max(zoom, fittingZoom());
    draw();
  }

  return { show, keys: { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit, 1: () => zoomTo(1) } };
})();
