// Reads and paints the pictures that picture.go writes. They stay as packed bits, and only
// the part in view is drawn, so that a large page is as quick as a small one.
"use strict";

const byId = id => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const index = JSON.parse(byId("index").textContent);
const fromBase64 = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));

const pictures = (() => {
  const inkRemoved = [0xd5, 0x5e, 0x00], inkAdded = [0x00, 0x72, 0xb2];
  const paleInk = 90; // how dark unchanged ink is beside the colours, out of 255

  // Returns the picture of a row, once the browser has read that far, or nothing if the file ends first.
  async function load(row) {
    const chunk = index.chunks.findLastIndex(first => first <= row);
    const whole = () => byId("pictures-" + chunk)?.nextSibling;
    while (!whole() && document.readyState === "loading") await new Promise(wake => setTimeout(wake, 20));
    if (!whole()) return null;
    const picture = JSON.parse(byId("pictures-" + chunk).textContent)[row - index.chunks[chunk]];
    const has = name => picture.layers.includes(name);
    // A view compares two layers, or shows one by comparing it with itself.
    const views = Object.entries({
      [has("clean") ? "noisy" : "original"]: ["noisy", "noisy"],
      clean: ["clean", "clean"], restored: ["restored", "restored"],
      changes: ["noisy", "restored"], errors: ["clean", "restored"],
    }).filter(([, [from]]) => has(from));
    return {
      ...picture, views: new Map(views),
      tiles: await Promise.all(picture.tiles.map(tile => unpackTile(tile, picture.layers))),
      overview: picture.overview && await unpackOverview(picture.overview, picture),
    };
  }

  async function inflate(text) {
    const stream = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }

  const decodeTones = text => text && createImageBitmap(new Blob([fromBase64(text)]));

  async function unpackTile({ area: { Min, Max }, bits, tones }, names) {
    const bytes = await inflate(bits), width = Max.X - Min.X, height = Max.Y - Min.Y;
    const rowBytes = Math.ceil(width / 64) * 8, size = rowBytes * height, layers = {};
    names.forEach((name, n) => {
      const layer = layers[name] = bytes.subarray(n * size, (n + 1) * size);
      for (let i = 0; n > 0 && i < size; i++) layer[i] ^= bytes[i];
    });
    return { left: Min.X, top: Min.Y, width, height, rowBytes, layers, tones: await decodeTones(tones) };
  }

  async function unpackOverview({ shrink, levels, tones }, { size, layers }) {
    const bytes = await inflate(levels), width = Math.ceil(size.X / shrink), height = Math.ceil(size.Y / shrink);
    const area = width * height;
    const planes = layers.slice(1).map((name, n) => [name, bytes.subarray(n * area, (n + 1) * area)]);
    return { shrink, width, height, planes: new Map(planes), tones: await decodeTones(tones) };
  }

  // Counts the pixels removed, added and kept in each box of a part of a tile.
  function countBoxes(tile, [fromName, toName], box, part) {
    const from = tile.layers[fromName], to = tile.layers[toName];
    const columns = Math.ceil(part.width / box.x);
    const counts = new Uint32Array(3 * columns * Math.ceil(part.height / box.y));
    for (let y = 0; y < part.height; y++) {
      const line = Math.floor(y / box.y) * columns, start = (part.top + y) * tile.rowBytes;
      for (let byte = part.left >> 3; byte * 8 < part.left + part.width; byte++) {
        const before = from[start + byte], after = to[start + byte];
        for (let inked = before | after; inked; inked &= inked - 1) {
          const bit = 31 - Math.clz32(inked & -inked), x = byte * 8 + bit - part.left;
          if (x < 0 || x >= part.width) continue;
          counts[3 * (line + Math.floor(x / box.x)) + (before >> bit & 1) + 2 * (after >> bit & 1) - 1]++;
        }
      }
    }
    return { counts, columns, area: box.x * box.y };
  }

  // Gives an overview's levels the form of countBoxes, in ninths.
  function overviewBoxes({ planes, width }, [from, to]) {
    const plane = planes.get(from) ?? [...planes.values()][0], counts = new Uint32Array(3 * plane.length);
    plane.forEach((levels, i) => {
      const removed = (levels & 3) ** 2, added = (levels >> 2 & 3) ** 2, kept = (levels >> 4) ** 2;
      if (from !== to) counts.set([removed, added, kept], 3 * i);
      else counts[3 * i + 2] = kept + (from === "restored" ? added : removed);
    });
    return { counts, columns: width, area: 9 };
  }

  // Returns an image with a pixel for each box. Any change tints its box, however small a share of it.
  function colour({ counts, columns, area }, [from, to]) {
    const image = new ImageData(columns, counts.length / 3 / columns), darkness = from === to ? 255 : paleInk;
    for (let i = 0; 3 * i < counts.length; i++) {
      const removed = counts[3 * i], added = counts[3 * i + 1], grey = 255 - darkness * counts[3 * i + 2] / area;
      const strength = removed + added && (1 + 3 * Math.sqrt(Math.min((removed + added) / area, 1))) / 4;
      const tint = removed >= added ? inkRemoved : inkAdded;
      for (let c = 0; c < 3; c++) image.data[4 * i + c] = grey * (1 - strength * (1 - tint[c] / 255));
      image.data[4 * i + 3] = 255;
    }
    const canvas = new OffscreenCanvas(image.width, image.height);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  const showsTones = (source, [from, to]) => source.tones && from === "noisy" && to === "noisy";

  // Draws the part of a tile that is in view. The context is set to the page's own pixels.
  function paintTile(context, tile, view) {
    const { a: scaleX, d: scaleY, e: cornerX, f: cornerY } = context.getTransform();
    const box = { x: Math.max(Math.floor(1 / scaleX), 1), y: Math.max(Math.floor(1 / scaleY), 1) };
    const span = (corner, scale, room, start, length, step) => {
      const first = Math.max(Math.floor((-corner / scale - start) / step) * step, 0);
      return [first, Math.min(Math.ceil((room - corner) / scale - start), length) - first];
    };
    const [left, width] = span(cornerX, scaleX, context.canvas.width, tile.left, tile.width, box.x);
    const [top, height] = span(cornerY, scaleY, context.canvas.height, tile.top, tile.height, box.y);
    if (width <= 0 || height <= 0) return;
    const place = [tile.left + left, tile.top + top, width, height];
    // Enlarged pixels stay square. Only shrinking, or a ratio that would double some rows, is smoothed.
    context.imageSmoothingEnabled = [scaleX, scaleY].some(scale => scale < 2 && scale !== 1);
    if (showsTones(tile, view)) {
      context.drawImage(tile.tones, left, top, width, height, ...place);
    } else {
      const boxes = colour(countBoxes(tile, view, box, { left, top, width, height }), view);
      context.drawImage(boxes, 0, 0, width / box.x, height / box.y, ...place);
    }
  }

  // Paints a view of a picture, on a context that is set to the page's own pixels.
  function paint(context, { views, overview, tiles, size }, name) {
    const view = views.get(name);
    context.imageSmoothingQuality = "high";
    if (overview) {
      const image = showsTones(overview, view) ? overview.tones : colour(overviewBoxes(overview, view), view);
      // Enlarged far, an overview is a blur, and is faded so that the tiles stand out.
      context.globalAlpha = context.getTransform().a * overview.shrink > 4 * devicePixelRatio ? 0.3 : 1;
      context.drawImage(image, 0, 0, size.X, size.Y);
      context.globalAlpha = 1;
    }
    for (const tile of tiles) paintTile(context, tile, view);
  }

  return { load, paint };
})();
