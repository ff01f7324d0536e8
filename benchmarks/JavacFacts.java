// Prints each file's WMC, RFC, LCOM and the files that it uses, as javac resolves them.
// benchmarks/javac_metrics.py runs it. Arguments: a file that lists the sources.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class JavacFacts extends TreePathScanner<Void, Void> {
    static Trees trees;
    static final Set<Tree> written = new HashSet<>(); // javac adds trees of its own later
    static final Map<Element, String> homes = new HashMap<>();

    final Map<Element, List<Set<Name>>> fieldsUsed = new HashMap<>(); // by each method of a type
    final Set<String> methods = new HashSet<>(), calls = new HashSet<>(), uses = new TreeSet<>();
    Element type; // the named type being read
    Set<Name> method; // the fields that the method being read names
    boolean isLocal;

    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var sources = compiler.getStandardFileManager(null, null, null)
            .getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(arguments[0])));
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, sources);
        trees = Trees.instance(task);
        var units = task.parse();
        new TreeScanner<Void, Void>() {
            @Override public Void scan(Tree tree, Void none) {
                written.add(tree);
                return super.scan(tree, none);
            }
        }.scan(units, null);
        task.analyze();
        for (var unit : units)
            for (Tree top : unit.getTypeDecls())
                homes.put(trees.getElement(trees.getPath(unit, top)), unit.getSourceFile().getName());
        homes.remove(null);
        for (var unit : units) {
            var facts = new JavacFacts();
            facts.scan(unit, null);
            facts.print(unit.getSourceFile().getName());
        }
    }

    void print(String path) {
        int wmc = 0, lcom = 0;
        for (var used : fieldsUsed.values()) {
            int apart = 0;
            for (int a = 0; a < used.size(); a++)
                for (int b = 0; b < a; b++)
                    apart += Collections.disjoint(used.get(a), used.get(b)) ? 1 : -1;
            wmc += used.size();
            lcom += Math.max(0, apart);
        }
        calls.removeAll(methods);
        calls.remove("this");
        uses.remove(path);
        System.out.printf("%s\t%d\t%d\t%d\t%s%n", path, wmc, wmc + calls.size(), lcom, String.join("\t", uses));
    }

    @Override public Void visitImport(ImportTree tree, Void none) {
        var name = (MemberSelectTree) tree.getQualifiedIdentifier();
        return name.getIdentifier().contentEquals("*") ? super.visitImport(tree, none) : null;
    }

    @Override public Void visitClass(ClassTree tree, Void none) {
        TreePath parent = getCurrentPath().getParentPath();
        Element outerType = type;
        boolean wasLocal = isLocal;
        if (parent.getLeaf() instanceof ClassTree || parent.getLeaf() instanceof CompilationUnitTree) {
            if (!isLocal) type = trees.getElement(getCurrentPath());
        } else if (!isEnumConstant(parent.getParentPath())) {
            isLocal = true;
        }
        super.visitClass(tree, none);
        type = outerType;
        isLocal = wasLocal;
        return null;
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
        if (!written.contains(tree)) return null;
        if (isLocal) return super.visitMethod(tree, none);
        methods.add((tree.getReturnType() == null ? type.getSimpleName() : tree.getName()).toString());
        fieldsUsed.computeIfAbsent(type, any -> new ArrayList<>()).add(method = new HashSet<>());
        super.visitMethod(tree, none);
        method = null;
        return null;
    }

    @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
        if (written.contains(tree)) calls.add(lastName(tree.getMethodSelect()));
        return super.visitMethodInvocation(tree, none);
    }

    @Override public Void visitNewClass(NewClassTree tree, Void none) {
        if (!isEnumConstant(getCurrentPath().getParentPath())) calls.add(lastName(tree.getIdentifier()));
        return super.visitNewClass(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        if (tree.getMode() == MemberReferenceTree.ReferenceMode.INVOKE) calls.add(tree.getName().toString());
        else if (!(tree.getQualifierExpression() instanceof ArrayTypeTree))
            calls.add(lastName(tree.getQualifierExpression()));
        return super.visitMemberReference(tree, none);
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
        note(true);
        return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        note(false);
        return super.visitMemberSelect(tree, none);
    }

    void note(boolean isSimple) {
        Element named = trees.getElement(getCurrentPath());
        if (named == null || !written.contains(getCurrentPath().getLeaf())) return;
        if (method != null && named.getKind() == ElementKind.FIELD && named.getEnclosingElement() == type
                && !Set.of("this", "super", "class").contains(named.getSimpleName().toString()))
            method.add(named.getSimpleName());
        if (homes.containsKey(named)) uses.add(homes.get(named));
        else if (isSimple) noteImport(named.getSimpleName());
    }

    void noteImport(Name name) {
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        for (ImportTree each : unit.getImports()) {
            Tree part = each.getQualifiedIdentifier();
            if (!name.contentEquals(lastName(part))) continue;
            while (part instanceof MemberSelectTree select) {
                part = select.getExpression();
                String home = homes.get(trees.getElement(trees.getPath(unit, part)));
                if (home != null) uses.add(home);
            }
        }
    }

    static boolean isEnumConstant(TreePath path) {
        Element element = path.getLeaf() instanceof VariableTree ? trees.getElement(path) : null;
        return element != null && element.getKind() == ElementKind.ENUM_CONSTANT;
    }

    static String lastName(Tree tree) {
        if (tree instanceof ParameterizedTypeTree generic) return lastName(generic.getType());
        if (tree instanceof AnnotatedTypeTree annotated) return lastName(annotated.getUnderlyingType());
        return (tree instanceof MemberSelectTree select ? select.getIdentifier() : tree).toString();
    }
}
