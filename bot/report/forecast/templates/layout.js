// A squarified treemap (Bruls, Huizing and van Wijk, 2000), with a title over each roomy folder.

const TITLE = 20;
const TITLED_DEPTH = 3;

// Tiles, each folder's before those inside it. A tile too small for a name is hard to hit, so its
// `target`, which a click picks, is the folder around it.
function layOut(root, width, height) {
  const tiles = [];
  function fill(folder, box, depth, targetOf) {
    for (const tile of squarify(folder.children, box)) {
      tile.target = targetOf(tile.node);
      tiles.push(tile);
      if (!tile.node.children) continue;
      tile.titled = depth < TITLED_DEPTH && tile.w >= 48 + 24 * depth && tile.h >= 44 + 28 * depth;
      const edge = tile.titled ? 3 : Math.min(1, tile.w / 16, tile.h / 16);
      const above = tile.titled ? TITLE : edge;
      const [w, h] = [tile.w - 2 * edge, tile.h - above - edge];
      const inside = (node) => (tile.titled && node.children ? node : tile.target);
      const below = tile.titled ? depth + 1 : TITLED_DEPTH;
      fill(tile.node, { x: tile.x + edge, y: tile.y + above, w, h }, below, inside);
    }
  }
  fill(root, { x: 0, y: 0, w: width, h: height }, 0, (node) => node);
  return tiles;
}

function squarify(children, { x, y, w, h }) {
  const nodes = children.filter((it) => it.weight).sort((a, b) => b.weight - a.weight);
  const scale = (w * h) / nodes.reduce((total, it) => total + it.weight, 0);
  const areas = nodes.map((it) => it.weight * scale);
  const tiles = [];
  for (let start = 0; start < nodes.length; ) {
    const isColumn = w >= h;
    const side = isColumn ? h : w;
    const worst = (sum, last) =>
      Math.max((side ** 2 * areas[start]) / sum ** 2, sum ** 2 / (side ** 2 * areas[last]));
    let [end, sum] = [start + 1, areas[start]];
    while (end < nodes.length && worst(sum + areas[end], end) <= worst(sum, end - 1)) {
      sum += areas[end++];
    }
    const thickness = sum / side;
    for (let along = 0; start < end; start++) {
      const [node, length] = [nodes[start], areas[start] / thickness];
      tiles.push(
        isColumn
          ? { node, x, y: y + along, w: thickness, h: length }
          : { node, x: x + along, y, w: length, h: thickness },
      );
      along += length;
    }
    if (isColumn) [x, w] = [x + thickness, w - thickness];
    else [y, h] = [y + thickness, h - thickness];
  }
  return tiles;
}
