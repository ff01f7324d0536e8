// The folders. One that holds a single folder and nothing else is joined with it.

function buildTree(files) {
  const folders = new Map([["", { name: "", path: "", children: [] }]]);
  function folderAt(path) {
    if (!folders.has(path)) {
      const cut = path.lastIndexOf("/");
      const folder = { name: path.slice(cut + 1), path, children: [] };
      folderAt(path.slice(0, Math.max(cut, 0))).children.push(folder);
      folders.set(path, folder);
    }
    return folders.get(path);
  }
  for (const file of files) folderAt(file.folder).children.push(file);
  return joinChains(folders.get(""));
}

function joinChains(folder) {
  while (folder.children.length === 1 && folder.children[0].children) {
    const [only] = folder.children;
    Object.assign(folder, only, { name: folder.name ? `${folder.name}/${only.name}` : only.name });
  }
  for (const child of folder.children) if (child.children) joinChains(child);
  return folder;
}

const isWithin = (path, folder) => !folder || `${path}/`.startsWith(`${folder}/`);

// The folders from the root down to the one that stands for `path`.
function trailTo(root, path) {
  const trail = [root];
  while (!isWithin(trail.at(-1).path, path)) {
    const leadsThere = (it) => it.children && (isWithin(path, it.path) || isWithin(it.path, path));
    const next = trail.at(-1).children.find(leadsThere);
    if (!next) break;
    trail.push(next);
  }
  return trail;
}

// Totals the files or functions that are shown. The others get no area.
function weigh(node, shown) {
  if (!node.children) {
    node.count = Number(shown.has(node));
    node.weight = node.count * Math.max(node.lines, 1);
    node.expected = node.count * node.risk;
    return;
  }
  node.count = node.weight = node.expected = 0;
  for (const child of node.children) {
    weigh(child, shown);
    node.count += child.count;
    node.weight += child.weight;
    node.expected += child.expected;
  }
}
