// The map. A canvas paints every file or function, and buttons lie over the tiles with room for a name.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function createMap(pick, zoomOut) {
  const [map, canvas, layer, tip] = ["#map", "#map canvas", "#tiles", "#tip"].map(find);
  let tiles = [];
  let boxes = new Map(); // by button

  function draw(folder) {
    const previous = boxes.get(document.activeElement);
    tiles = map.clientWidth ? layOut(folder, map.clientWidth, map.clientHeight) : [];
    paint(canvas, tiles);
    const labelled = withLabels(tiles.flatMap(labelBox), canvas);
    boxes = new Map(labelled.map((box) => [tileButton(box, pick), box]));
    const buttons = [...boxes.keys()];
    layer.replaceChildren(...(tiles.length ? buttons : [make("p", {}, "Nothing here fits.")]));
    const current = buttons.find((it) => previous && boxes.get(it).node === previous.node);
    const entry = current ?? buttons[0];
    if (entry) entry.tabIndex = 0;
    if (previous) (entry ?? find("#crumbs [aria-current]")).focus({ preventScroll: true });
    tip.hidden = true;
  }

  function pointed(event) {
    const { left, top } = map.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const holds = (it) => x >= it.x && x < it.x + it.w && y >= it.y && y < it.y + it.h;
    return { x, y, tile: tiles.findLast(holds) };
  }

  canvas.addEventListener("click", (event) => {
    const { tile } = pointed(event);
    if (tile) pick(tile.target);
  });
  map.addEventListener("pointermove", (event) => {
    const { x, y, tile } = pointed(event);
    tip.hidden = !tile || event.pointerType !== "mouse";
    if (tip.hidden) return;
    tip.replaceChildren(make("div", {}, tipName(tile.node)), make("b", {}, figures(tile.node)));
    const above = y + 20 + tip.offsetHeight > map.clientHeight;
    tip.style.left = `${Math.max(0, Math.min(x + 12, map.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${above ? y - 8 - tip.offsetHeight : y + 20}px`;
  });
  map.addEventListener("pointerleave", () => (tip.hidden = true));
  layer.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") zoomOut();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const next = neighbour(boxes, event.target, ARROWS[event.key]);
    if (!next) return;
    for (const button of boxes.keys()) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });
  return draw;
}

function paint(canvas, tiles) {
  const style = getComputedStyle(canvas);
  const colours = [0, ...BANDS].map((_, at) => style.getPropertyValue(`--risk-${at}`));
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.strokeStyle = style.getPropertyValue("--line");
  for (const { node, titled, x, y, w, h } of tiles) {
    const [left, top, right, bottom] = [x, y, x + w, y + h].map((it) =>
      Math.round(it * devicePixelRatio),
    );
    if (titled) pen.strokeRect(left + 1.5, top + 1.5, right - left - 3, bottom - top - 3);
    if (node.children) continue;
    const gap = Math.min(w, h) > 5 ? Math.ceil(devicePixelRatio) : 0;
    const [width, height, shade] = [right - left - gap, bottom - top - gap, band(node.risk)];
    pen.fillStyle = colours[shade];
    pen.fillRect(left, top, width, height);
    // The lowest shade is about as light as the ground.
    if (!shade && Math.min(w, h) > 9) pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
  }
}

function labelBox(tile) {
  if (tile.titled) return [{ ...tile, h: TITLE }];
  return !tile.node.children && tile.w >= 44 && tile.h >= 20 ? [tile] : [];
}

// A name that stands twice on the map gets what tells it apart: its folders, or its owner.
function withLabels(boxes, canvas) {
  const pen = canvas.getContext("2d");
  pen.font = `600 12px ${getComputedStyle(canvas).fontFamily}`;
  const names = boxes.map((box) => box.node.name);
  const labels = boxes.map(({ node }) => {
    if (node.children) return `${node.name}/`;
    if (names.indexOf(node.name) === names.lastIndexOf(node.name)) return node.name;
    return node.apart ? `${node.apart}/${node.name}` : fullName(node);
  });
  return boxes.map((box, at) => {
    const fits = (text) => pen.measureText(text).width <= box.w - 9;
    const rivals = labels.filter((_, other) => !boxes[other].node.children === !box.node.children);
    return { ...box, label: tellingPart(labels[at], rivals, fits) };
  });
}

const tipName = (node) => (node.file ? `${fullName(node)}, line ${node.start}` : node.path);

function tileButton({ node, label, x, y, w, h }, pick) {
  const button = make(
    "button",
    { tabIndex: -1, className: node.children ? "folder" : `file risk-${band(node.risk)}` },
    make("span", {}, label),
    !node.children && h >= 35 && make("span", {}, node.expectedFixes ? fewFixes(node) : percent(node.risk)),
  );
  button.setAttribute("aria-label", `${node.name}: ${figures(node)}`);
  button.addEventListener("click", () => pick(node));
  const place = { left: x, top: y, width: w - 1, height: h - 1 };
  for (const [side, pixels] of Object.entries(place)) button.style[side] = `${pixels}px`;
  return button;
}

function figures(node) {
  return node.children
    ? `${counted(node.count, "file")}, of which fixes should touch ${node.expected.toFixed(1)}`
    : [`${percent(node.risk)} risk`, node.expectedFixes && fewFixes(node), counted(node.lines, "line")]
        .filter(Boolean)
        .join(", ");
}

// The nearest button that lies wholly in this direction.
function neighbour(boxes, button, [right, down]) {
  const from = boxes.get(button);
  const [along, length, across, breadth] = right ? "xwyh" : "yhxw";
  let [best, least] = [null, Infinity];
  for (const [other, to] of boxes) {
    const [first, second] = right + down > 0 ? [from, to] : [to, from];
    const gap = second[along] - first[along] - first[length];
    const offset = to[across] - from[across];
    const apart = Math.max(0, offset - from[breadth] + 1, -offset - to[breadth] + 1);
    const distance = gap + 20 * apart + Math.abs(offset) / 100;
    if (gap > -1 && distance < least) [best, least] = [other, distance];
  }
  return best;
}
