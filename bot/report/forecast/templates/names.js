// Names that must be told apart in little room.

const commonStart = (a, b) => {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
};

// Gives each file that shares its name the folders that its namesakes do not all have.
function markNamesakes(files) {
  const byName = new Map();
  for (const file of files) byName.set(file.name, byName.get(file.name) ?? []).get(file.name).push(file);
  for (const namesakes of byName.values()) {
    if (namesakes.length === 1) continue;
    const uses = new Map();
    for (const file of namesakes) {
      for (const part of new Set(file.folder.split("/"))) uses.set(part, (uses.get(part) ?? 0) + 1);
    }
    for (const file of namesakes) {
      const own = file.folder.split("/").filter((part) => uses.get(part) < namesakes.length);
      file.apart = own.join("/") || file.folder || ".";
    }
  }
}

// A label that would be cut off before it differs from another starts at the word that differs.
function tellingPart(label, others, fits) {
  if (fits(label)) return label;
  const shared = Math.max(0, ...others.map((it) => (it === label ? 0 : commonStart(label, it))));
  if (fits(`${label.slice(0, shared + 3)}…`)) return label;
  const words = [...label.slice(0, shared + 1).matchAll(/(?<=[-_./])[^-_./]|(?<=[a-z0-9])[A-Z]/g)];
  const start = words.findLast((word) => label[word.index - 1] !== ".")?.index;
  return start ? `…${label.slice(start)}` : label;
}
