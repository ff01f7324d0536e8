// The address's fragment holds the view, the folder and the open file, so Back and links work.

const data = JSON.parse(find("#data").textContent);
const files = data.files.map((row, at) => {
  const [path, risk, lines, fixes, step, changed, places, reasons, latest] = row;
  const cut = path.lastIndexOf("/");
  return {
    ...{ path, risk, lines, fixes, step, changed, places },
    rank: at + 1,
    name: path.slice(cut + 1),
    folder: path.slice(0, Math.max(cut, 0)),
    searched: path.toLowerCase(),
    reasons: reasons.map((it) => data.reasons[it]),
    latest: latest.map((it) => data.fixes[it]),
  };
});
const VIEWS = { all: () => true, changed: (file) => file.changed, plan: (file) => file.step };
const [root, story, filter] = [buildTree(files), find("#story"), find("#filter")];
const radios = [...document.querySelectorAll("#views input")];
let trail = [root];
let drawn = null; // what the map and the table show

const state = () => new URLSearchParams(location.hash.slice(1));
const pick = (node) => go(node.children ? { folder: node.path } : { file: node.path });
const drawMap = createMap(pick, () => trail.length > 1 && pick(trail.at(-2)));
const showTable = createTable(pick);

function go(changes) {
  const next = new URLSearchParams({ view: chosenView().value, ...Object.fromEntries(state()) });
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  location.hash = next;
  render();
}

function chosenView() {
  return radios.find((radio) => radio.value === state().get("view")) ?? radios[0];
}

function render() {
  const [radio, folder] = [chosenView(), state().get("folder") ?? ""];
  const wanted = JSON.stringify([radio.value, folder, filter.value]);
  radio.checked = true;
  if (wanted !== drawn) showFiles(radio.value, folder);
  drawn = wanted;
  const path = state().get("file");
  const file = files.find((it) => it.path === path);
  if (file) find("#story-body").replaceChildren(...storyOf(file, data));
  if (file && !story.open) story.showModal();
  if (!file) story.close();
}

function showFiles(view, path) {
  trail = trailTo(root, path);
  const [folder, words] = [trail.at(-1), filter.value.toLowerCase().split(/\s+/)];
  const fits = (file) => words.every((word) => file.searched.includes(word));
  const shown = files.filter((it) => VIEWS[view](it) && isWithin(it.path, folder.path) && fits(it));
  weigh(folder, new Set(shown));
  showCrumbs();
  drawMap(folder);
  showTable(shown, view === "plan" ? "step" : "rank");
  find("#count").textContent =
    counted(shown.length, view === "changed" ? "changed file" : "file") +
    (view === "plan" ? " of the reading plan" : "") +
    (folder === root ? "" : ` in ${folder.name}`);
}

function showCrumbs() {
  const crumbs = find("#crumbs");
  const hadFocus = crumbs.contains(document.activeElement);
  const buttons = trail.map((folder) =>
    make("button", { onclick: () => pick(folder) }, folder.name || "Whole repository"),
  );
  buttons.at(-1).setAttribute("aria-current", "location");
  crumbs.replaceChildren(...buttons.flatMap((button) => [" / ", button]).slice(1));
  if (hadFocus) buttons.at(-1).focus();
}

function showLegend() {
  const between = BANDS.slice(1).map((edge, at) => `${BANDS[at]}–${edge - 1}`);
  const labels = [`<${BANDS[0]}%`, ...between, `≥${BANDS.at(-1)}%`];
  find("#legend").append(...labels.map((it, at) => make("span", { className: `risk-${at}` }, it)));
}

const redraw = () => drawMap(trail.at(-1));
const closeStory = () => state().has("file") && go({ file: null });

for (const radio of radios) radio.addEventListener("change", () => go({ view: radio.value }));
filter.addEventListener("input", render);
find("#close").addEventListener("click", closeStory);
story.addEventListener("click", (event) => event.target === story && closeStory());
story.addEventListener("cancel", closeStory);
find("#modules")?.addEventListener("click", (event) => {
  if (event.target.closest("a")) find("#explorer").scrollIntoView();
});
addEventListener("hashchange", render);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
showLegend();
render();
new ResizeObserver(redraw).observe(find("#map"));
