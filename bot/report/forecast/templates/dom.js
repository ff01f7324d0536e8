// Elements and phrases. Strings enter the page only as text nodes, never as markup.

const BANDS = [5, 15, 30, 50, 70]; // the percentages where the colour of risk changes

const find = (selector) => document.querySelector(selector);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const number = new Intl.NumberFormat("en").format;
const counted = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
const band = (risk) => BANDS.filter((edge) => Math.round(100 * risk) >= edge).length;
const pill = (risk) => make("span", { className: `pill risk-${band(risk)}` }, percent(risk));
const fullName = (node) => (node.owner ? `${node.owner}.${node.name}` : node.name);
const fewFixes = (file) => `≈${counted(file.expectedFixes, "fix", "fixes")}`;

function percent(share) {
  if (share <= 0.005) return "<1%";
  return share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}
