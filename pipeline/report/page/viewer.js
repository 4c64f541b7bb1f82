// The before/after slider. Pictures stay as packed bits, and only the part in
// view is drawn, so that a large page is as quick as a small one.
"use strict";

const byId = id => document.getElementById(id);

const viewer = (() => {
  const stage = byId("stage"), split = byId("split");
  const sides = ["left", "right"].map(side => ({ canvas: byId(side), select: byId(side + "-layer") }));
  // Screen pixels for each pixel of the image. Whole ratios never blur.
  const zooms = [32, 24, 16, 12, 10, 8, 6, 5, 4, 3, 2].map(shrink => 1 / shrink).concat([1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 96]);
  const inkRemoved = [0xd5, 0x5e, 0x00], inkAdded = [0x00, 0x72, 0xb2];

  let wanted = null; // the picture last asked for, which may still be unpacking
  let image = null; // {width, height, rowBytes, views}: a view is a pair of layers to compare
  let zoom = 1, centre = { x: 0, y: 0 }, frame = 0;

  async function unpack(picture) {
    const packed = Uint8Array.from(atob(picture.bits), letter => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const rowBytes = Math.ceil(picture.width / 64) * 8, size = rowBytes * picture.height, layers = {};
    picture.layers.forEach((name, n) => {
      const layer = layers[name] = bytes.subarray(n * size, (n + 1) * size);
      for (let i = 0; n > 0 && i < size; i++) layer[i] ^= bytes[i];
    });
    const { noisy, restored, clean } = layers;
    const views = Object.entries({
      noisy: [noisy, noisy], clean: [clean, clean], restored: [restored, restored],
      changes: [noisy, restored], errors: [clean, restored],
    }).filter(([, [from]]) => from);
    return { width: picture.width, height: picture.height, rowBytes, views: new Map(views) };
  }

  // Counts the pixels removed, added and kept in each box, `shrink` wide, of a block of boxes.
  function countBoxes([from, to], shrink, left, top, columns, rows) {
    const counts = new Uint16Array(3 * columns * rows);
    const firstX = left * shrink, endX = Math.min((left + columns) * shrink, image.width);
    for (let y = top * shrink; y < Math.min((top + rows) * shrink, image.height); y++) {
      const line = (Math.floor(y / shrink) - top) * columns - left;
      for (let byte = firstX >> 3; byte * 8 < endX; byte++) {
        const before = from[y * image.rowBytes + byte], after = to[y * image.rowBytes + byte];
        for (let inked = before | after; inked; inked &= inked - 1) {
          const bit = 31 - Math.clz32(inked & -inked), x = byte * 8 + bit;
          if (x < firstX || x >= endX) continue;
          counts[3 * (line + Math.floor(x / shrink)) + (before >> bit & 1) + 2 * (after >> bit & 1) - 1]++;
        }
      }
    }
    return counts;
  }

  function colour(counts, area, inkDarkness, pixels) {
    for (let i = 0; 3 * i < counts.length; i++) {
      const removed = counts[3 * i], added = counts[3 * i + 1], grey = 255 - inkDarkness * counts[3 * i + 2] / area;
      const strength = removed + added && (1 + 3 * Math.sqrt((removed + added) / area)) / 4;
      const tint = removed > added ? inkRemoved : inkAdded;
      for (let c = 0; c < 3; c++) pixels[4 * i + c] = strength ? 255 - strength * (255 - tint[c]) : grey;
      pixels[4 * i + 3] = 255;
    }
  }

  function drawSide({ canvas, select }) {
    const width = canvas.width = stage.clientWidth, height = canvas.height = stage.clientHeight;
    const shrink = Math.round(Math.max(1 / zoom, 1)), scale = Math.max(zoom, 1);
    // Where the image's corner lies on the stage, and which of its boxes are in view.
    const cornerX = Math.round(width / 2 - centre.x * zoom), cornerY = Math.round(height / 2 - centre.y * zoom);
    const left = Math.max(0, Math.floor(-cornerX / scale)), top = Math.max(0, Math.floor(-cornerY / scale));
    const columns = Math.ceil(Math.min(image.width / shrink, (width - cornerX) / scale)) - left;
    const rows = Math.ceil(Math.min(image.height / shrink, (height - cornerY) / scale)) - top;
    if (columns <= 0 || rows <= 0) return;

    const view = image.views.get(select.value), boxes = new ImageData(columns, rows);
    colour(countBoxes(view, shrink, left, top, columns, rows), shrink * shrink, view[0] === view[1] ? 255 : 64, boxes.data);
    const unscaled = new OffscreenCanvas(columns, rows), context = canvas.getContext("2d");
    unscaled.getContext("2d").putImageData(boxes, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(unscaled, cornerX + left * scale, cornerY + top * scale, columns * scale, rows * scale);
  }

  function draw() {
    if (!image) return;
    centre = { x: Math.min(Math.max(centre.x, 0), image.width), y: Math.min(Math.max(centre.y, 0), image.height) };
    sides.forEach(drawSide);
    byId("zoom").value = zoom < 1 ? "1:" + Math.round(1 / zoom) : zoom + ":1";
    byId("legend").hidden = !sides.some(({ select }) => ["changes", "errors"].includes(select.value));
  }

  function drawSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function fit() {
    zoom = zooms.findLast(z => z * image.width <= stage.clientWidth && z * image.height <= stage.clientHeight) ?? zooms[0];
    centre = { x: image.width / 2, y: image.height / 2 };
  }

  // Zooms by so many steps, keeping still the point under the pointer, if there is one.
  function zoomBy(steps, pointer) {
    const next = zooms[Math.min(Math.max(zooms.indexOf(zoom) + steps, 0), zooms.length - 1)];
    if (pointer) {
      const box = stage.getBoundingClientRect(), gain = 1 / zoom - 1 / next;
      centre.x += (pointer.clientX - box.left - box.width / 2) * gain;
      centre.y += (pointer.clientY - box.top - box.height / 2) * gain;
    }
    zoom = next;
    draw();
  }

  function moveDivider(percent) {
    split.value = percent;
    stage.style.setProperty("--split", split.value + "%");
  }

  split.oninput = () => moveDivider(split.value);
  sides.forEach(({ select }) => select.onchange = draw);
  byId("zoom-in").onclick = () => zoomBy(1);
  byId("zoom-out").onclick = () => zoomBy(-1);
  byId("zoom-actual").onclick = () => zoomBy(zooms.indexOf(1) - zooms.indexOf(zoom));
  byId("zoom-fit").onclick = () => image && (fit(), draw());
  stage.ondblclick = event => zoomBy(event.shiftKey ? -3 : 3, event);
  let scrolled = 0; // a touchpad sends many small turns
  stage.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (Math.abs(scrolled += event.deltaY) < 20) return;
    zoomBy(-Math.sign(scrolled), event);
    scrolled = 0;
  }, { passive: false });
  stage.onpointerdown = down => {
    if (down.button !== 0) return;
    const start = { ...centre }, box = stage.getBoundingClientRect();
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = move => {
      if (down.target === byId("divider")) return moveDivider(100 * (move.clientX - box.left) / box.width);
      centre = { x: start.x - (move.clientX - down.clientX) / zoom, y: start.y - (move.clientY - down.clientY) / zoom };
      drawSoon();
    };
  };
  stage.onpointerup = stage.onpointercancel = () => stage.onpointermove = null;
  addEventListener("resize", drawSoon);

  // Shows a picture. One that does not fit opens at 1:1 where most changed, since
  // shrinking hides both noise and damage. Images of one size keep the zoom.
  async function show(picture) {
    wanted = picture;
    byId("absent").hidden = Boolean(picture);
    if (!picture) return;
    const unpacked = await unpack(picture), last = image;
    if (wanted !== picture) return;
    image = unpacked;
    const names = [...image.views.keys()];
    sides.forEach(({ select }, n) => {
      const chosen = names.includes(select.value) ? select.value : [names[0], "restored"][n];
      select.replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
    });
    if (last?.width !== image.width || last?.height !== image.height) {
      fit();
      zoom = Math.max(zoom, 1);
    }
    const place = (focus, whole, room) => whole <= room ? whole / 2 : Math.min(Math.max(focus, room / 2), whole - room / 2);
    centre = {
      x: place(picture.focus.X, image.width, stage.clientWidth / zoom),
      y: place(picture.focus.Y, image.height, stage.clientHeight / zoom),
    };
    draw();
  }

  return { show };
})();
