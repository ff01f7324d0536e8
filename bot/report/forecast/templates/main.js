// Reads the data, and shows the part of it that the address names.

const data = JSON.parse(find("#data").textContent);
const files = data.files.map((row, at) => {
  const [path, risk, expectedFixes, lines, fixes, changed, places, reasons, latest, parts] = row;
  const cut = path.lastIndexOf("/");
  const file = {
    ...{ path, risk, expectedFixes, lines, fixes, changed, places },
    rank: at + 1,
    name: path.slice(cut + 1),
    folder: path.slice(0, Math.max(cut, 0)),
    searched: path.toLowerCase(),
    reasons: reasons.map((it) => data.reasons[it]),
    latest: latest.map((it) => data.fixes[it]),
  };
  file.functions = parts.map((part, place) => functionOf(file, part, place + 1));
  return file;
});

function functionOf(file, [name, owner, start, lines, fixes, risk, step = 0, reasons = []], rank) {
  return {
    ...{ file, name, owner, start, lines, fixes, risk, step, rank },
    path: `${file.path}:${start}`,
    folder: `${file.path}:${start}`,
    reasons: reasons.map((it) => data.reasons[it]),
  };
}

const isPlanned = (part) => part.step;
const VIEWS = {
  all: () => true,
  changed: (file) => file.changed,
  plan: (file) => file.functions.some(isPlanned),
};
markNamesakes(files);
const [root, story, filter] = [buildTree(files), find("#story"), find("#filter")];
const radios = [...document.querySelectorAll("#views input")];
let trail = [root];
let drawn = null; // what the map and the table show

const { go, closeStory } = createAddress(render);
const fileAt = (path) => files.find((it) => it.path === path);
const zoom = (node) => go({ folder: node.path });
const open = (node) => go({ file: (node.file ?? node).path, line: node.start });
const pick = (node) => (node.children || node.functions?.length ? zoom(node) : open(node));
const drawMap = createMap(pick, () => trail.length > 1 && zoom(trail.at(-2)));
const showTable = createTable(open, (order) => go({ order }, { replace: true }));

function render() {
  const [folder, words, order] = ["folder", "filter", "order"].map((it) => state().get(it) ?? "");
  const radio = radios.find((it) => it.value === state().get("view")) ?? radios[0];
  const wanted = JSON.stringify([radio.value, folder, words, order]);
  radio.checked = true;
  if (filter.value !== words) filter.value = words;
  if (wanted !== drawn) show(radio.value, folder, words.toLowerCase().split(/\s+/), order);
  drawn = wanted;
  const file = fileAt(state().get("file"));
  const part = file?.functions.find((it) => `${it.start}` === state().get("line"));
  if (file) find("#story-body").replaceChildren(...storyOf(file, part, data));
  if (file && !story.open) story.showModal();
  if (!file) story.close();
}

function show(view, path, words, order) {
  const inside = fileAt(path);
  trail = trailTo(root, inside?.folder ?? path);
  if (inside) trail.push({ name: inside.name, path, children: inside.functions });
  const [here, isPlan] = [trail.at(-1), view === "plan"];
  const fits = (file) => words.every((word) => file.searched.includes(word));
  const isShown = (file) => VIEWS[view](file) && isWithin(file.path, here.path) && fits(file);
  const shown = inside ? [inside] : files.filter(isShown);
  const parts = shown.flatMap((it) => (inside || isPlan ? it.functions : []));
  const rows = isPlan ? parts.filter(isPlanned) : inside ? parts : shown;
  const noun = inside || isPlan ? "function" : "file";
  weigh(here, new Set(inside ? rows : shown));
  showCrumbs(inside);
  drawMap(here);
  showTable(rows, noun, isPlan ? "step" : "rank", order);
  find("#count").textContent =
    counted(rows.length, view === "changed" && !inside ? "changed file" : noun) +
    (isPlan ? " of the reading plan" : "") +
    (here === root ? "" : ` in ${here.name}`);
}

function showCrumbs(file) {
  const crumbs = find("#crumbs");
  const hadFocus = crumbs.contains(document.activeElement);
  const buttons = trail.map((folder) =>
    make("button", { onclick: () => zoom(folder) }, folder.name || "Whole repository"),
  );
  buttons.at(-1).setAttribute("aria-current", "location");
  crumbs.replaceChildren(...buttons.flatMap((button) => [" / ", button]).slice(1));
  if (file) crumbs.append(make("button", { id: "tell", onclick: () => open(file) }, "Its story"));
  if (hadFocus) buttons.at(-1).focus();
}

function showLegend() {
  const between = BANDS.slice(1).map((edge, at) => `${BANDS[at]}–${edge - 1}`);
  const labels = [`<${BANDS[0]}%`, ...between, `≥${BANDS.at(-1)}%`];
  find("#legend").append(...labels.map((it, at) => make("span", { className: `risk-${at}` }, it)));
}

// The second click of a double-click would land on whatever the first one brought up.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("#map, #files tbody, #story")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

const redraw = () => drawMap(trail.at(-1));

for (const radio of radios) radio.addEventListener("change", () => go({ view: radio.value }));
filter.addEventListener("input", () => go({ filter: filter.value }, { replace: true }));
find("#close").addEventListener("click", closeStory);
story.addEventListener("click", (event) => event.target === story && closeStory());
story.addEventListener("cancel", closeStory);
addEventListener("click", ignoreSecondClick, { capture: true });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
showLegend();
render();
new ResizeObserver(redraw).observe(find("#map"));
