import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.util.List;
import java.util.Scanner;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** For each path on standard input, prints a digest of javac's syntax tree, or "error". */
public class JavaTrees {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        for (var paths = new Scanner(System.in); paths.hasNextLine(); ) {
            var errors = new DiagnosticCollector<JavaFileObject>();
            var source = files.getJavaFileObjects(paths.nextLine());
            var task = (JavacTask) compiler.getTask(null, files, errors, null, null, source);
            CompilationUnitTree unit = task.parse().iterator().next();
            var imports = unit.getImports().stream().map(Object::toString).sorted().toList();
            var tree = List.of("" + unit.getPackageName(), imports, unit.getTypeDecls()).toString();
            System.out.println(errors.getDiagnostics().isEmpty() ? tree.hashCode() : "error");
        }
    }
}
