// One file's story.

function storyOf(file, { at, address, scorers, files }) {
  const note = (...content) => make("p", { className: "note" }, ...content);
  const link = (place, label) => (address ? make("a", { href: address + place }, label) : label);
  const section = (title, className, items) =>
    items.length ? [make("h3", {}, title), make("ul", { className }, ...items)] : [];
  const item = (...content) => make("li", {}, ...content);
  const fix = ([id, day, subject]) =>
    item(subject, note(link(`/commit/${id}`, make("code", {}, id.slice(0, 7))), ` ${day}`));
  const place = (share, at) => item(`${scorers[at]}: riskier than ${percent(share)} of the files`);
  const blob = `/blob/${at}/${file.path.split("/").map(encodeURIComponent).join("/")}`;
  const isAll = file.fixes === file.latest.length;
  return [
    make("h2", { id: "story-name" }, link(blob, file.name)),
    note(file.folder),
    make(
      "p",
      { className: "chance" },
      pill(file.risk),
      "is the chance that a fix touches it within a year.",
    ),
    note(
      `Number ${number(file.rank)} of ${number(files.length)}, with `,
      `${counted(file.lines, "line")} of code and ${counted(file.fixes, "past fix", "past fixes")}.`,
      file.step && ` Step ${number(file.step)} of the reading plan.`,
    ),
    ...section("Why", "", file.reasons.map((reason) => item(reason))),
    ...section(isAll ? "Fixes" : "Latest fixes", "fixes", file.latest.map(fix)),
    ...section("What the two published models say", "", file.places.map(place)),
    make(
      "p",
      { className: "note onward" },
      make("code", {}, "faultcast explain"),
      " adds what caused each fix, the files that change along, and the tests.",
    ),
  ];
}
