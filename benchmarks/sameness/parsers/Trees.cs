// For each path on standard input, prints a digest of Roslyn's syntax tree, or "error".
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

var options = new CSharpParseOptions(LanguageVersion.Preview);
while (Console.ReadLine() is string path)
{
    var tree = CSharpSyntaxTree.ParseText(File.ReadAllText(path), options);
    var hasError = tree.GetDiagnostics().Any(found => found.Severity == DiagnosticSeverity.Error);
    Console.WriteLine(hasError ? "error" : Spell(tree.GetRoot()).GetHashCode());
}

static string Spell(SyntaxNodeOrToken part)
{
    if (part.IsToken) return part.IsKind(SyntaxKind.CommaToken) ? "" : part.AsToken().Text + "\0";
    var children = part.ChildNodesAndTokens().ToLookup(child => child.IsKind(SyntaxKind.UsingDirective));
    var spelled = children[true].Select(Spell).Order().Concat(children[false].Select(Spell));
    return $"({part.Kind()}{string.Concat(spelled)})";
}
