import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import java.util.Set;
import org.jetbrains.kotlin.cli.jvm.compiler.EnvironmentConfigFiles;
import org.jetbrains.kotlin.cli.jvm.compiler.KotlinCoreEnvironment;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.KtPsiFactory;
import com.intellij.lang.ASTNode;
import com.intellij.openapi.util.Disposer;

/** For each path on standard input, prints a digest of kotlinc's syntax tree, or "error". */
public class KotlinTrees {
    static final Set<String> LAYOUT =
        Set.of("WHITE_SPACE", "EOL_COMMENT", "BLOCK_COMMENT", "KDoc", "SEMICOLON", "COMMA");

    static String spell(ASTNode node) {
        String kind = node.getElementType().toString();
        if (LAYOUT.contains(kind)) return "";
        if (kind.equals("ERROR_ELEMENT")) throw new IllegalArgumentException();
        if (node.getFirstChildNode() == null) return node.getText() + "\0";
        var parts = java.util.Arrays.stream(node.getChildren(null)).map(KotlinTrees::spell);
        if (kind.equals("IMPORT_LIST")) parts = parts.sorted();
        return "(" + kind + String.join("", parts.toList()) + ")";
    }

    public static void main(String[] arguments) throws Exception {
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), new CompilerConfiguration(),
            EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var factory = new KtPsiFactory(environment.getProject(), false);
        for (var paths = new Scanner(System.in); paths.hasNextLine(); ) {
            Path path = Path.of(paths.nextLine());
            String text = Files.readString(path).replace("\r\n", "\n");
            try {
                var file = factory.createFile(path.getFileName().toString(), text);
                System.out.println(spell(file.getNode()).hashCode());
            } catch (IllegalArgumentException error) {
                System.out.println("error");
            }
        }
        System.exit(0);
    }
}
