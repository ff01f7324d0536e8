// One file's story. If one of its functions was picked, that comes first.

const LISTED_FUNCTIONS = 5;

function storyOf(file, part, { at, address, scorers, files }) {
  const note = (...content) => make("p", { className: "note" }, ...content);
  const link = (place, label) => (address ? make("a", { href: address + place }, label) : label);
  const section = (title, className, items) =>
    items.length ? [make("h3", {}, title), make("ul", { className }, ...items)] : [];
  const item = (...content) => make("li", {}, ...content);
  const why = (node) => section("Why", "", node.reasons.map((reason) => item(reason)));
  const fix = ([id, day, subject]) =>
    item(subject, note(link(`/commit/${id}`, make("code", {}, id.slice(0, 7))), ` ${day}`));
  const place = (share, at) => item(`${scorers[at]}: riskier than ${percent(share)} of the files`);
  const blob = `/blob/${at}/${file.path.split("/").map(encodeURIComponent).join("/")}`;
  const named = (it) => link(`${blob}#L${it.start}`, fullName(it));
  const chance = (node) =>
    make(
      "p",
      { className: "chance" },
      pill(node.risk),
      "is the chance that a fix touches it within a year.",
      node.expectedFixes && ` Expect about ${counted(node.expectedFixes, "fix", "fixes")}.`,
    );
  const size = (node) =>
    `${counted(node.lines, "line")} of code and ${counted(node.fixes, "past fix", "past fixes")}.`;
  const listed = (it) => item(named(it), `, line ${it.start}: ${percent(it.risk)}`);
  const zoomed = new URLSearchParams({ folder: file.path, file: "", line: "" });
  const ofFunction = () => [
    make("h2", { id: "story-name" }, named(part)),
    chance(part),
    note(
      `It starts at line ${part.start}, with ${size(part)}`,
      part.step && ` Step ${number(part.step)} of the reading plan.`,
    ),
    ...why(part),
    make("hr"),
  ];
  return [
    ...(part ? ofFunction() : []),
    make("h2", part ? {} : { id: "story-name" }, part && "In ", link(blob, file.name)),
    note(file.folder),
    chance(file),
    note(`Number ${number(file.rank)} of ${number(files.length)}, with ${size(file)}`),
    ...why(file),
    ...section("Riskiest functions", "", file.functions.slice(0, LISTED_FUNCTIONS).map(listed)),
    file.functions.length && note(make("a", { href: `#${zoomed}` }, "See its functions on the map")),
    ...section(file.fixes > file.latest.length ? "Latest fixes" : "Fixes", "fixes", file.latest.map(fix)),
    ...section("What the published models say", "", file.places.map(place)),
    make(
      "p",
      { className: "note onward" },
      make("code", {}, "faultcast explain"),
      " adds what caused each fix, the files that change along, and the tests.",
    ),
  ].filter(Boolean);
}
