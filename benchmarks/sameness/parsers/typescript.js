// For each path on standard input, prints a digest of TypeScript's syntax tree, or "error".
const ts = require("typescript");
const { createHash } = require("crypto");
const { readFileSync } = require("fs");

const MEANINGFUL_FLAGS = ts.NodeFlags.BlockScoped | ts.NodeFlags.OptionalChain;

function jsxText(text) {
  return text.split(/[ \t]*(?:[\r\n][ \t]*)+/).filter(Boolean).join(" ");
}

function spell(node, parent) {
  while (ts.isParenthesizedExpression(node) || ts.isParenthesizedTypeNode(node)) {
    node = node.expression ?? node.type;
  }
  if (ts.isJsxText(node)) return jsxText(node.text);
  if (ts.isJsxExpression(node) && !node.expression) return "";
  if (ts.isEmptyStatement(node) && parent.statements) return "";
  if (ts.isSemicolonClassElement(node)) return "";
  const isName = parent?.name === node && (ts.isStringLiteral(node) || ts.isIdentifier(node));
  if (isName) return `(name ${node.text})`;
  if (ts.isUnionTypeNode(node)) return node.types.map((type) => spell(type, node)).join("|");
  if (ts.isIntersectionTypeNode(node)) return node.types.map((type) => spell(type, node)).join("&");
  if (node.types?.length === 1 && !ts.isHeritageClause(node)) return spell(node.types[0], parent);
  let parts = "";
  ts.forEachChild(node, (child) => void (parts += spell(child, node)));
  const text = ts.isSourceFile(node) ? "" : JSON.stringify(node.text ?? "");
  return `(${node.kind} ${node.flags & MEANINGFUL_FLAGS} ${node.operator} ${text} ${parts})`;
}

for (const path of readFileSync(0, "utf8").trim().split("\n")) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const digest = createHash("sha1").update(spell(file)).digest("hex");
  console.log(file.parseDiagnostics.length ? "error" : digest);
}
