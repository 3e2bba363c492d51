package io.troupe.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.TroupeInterop;
import org.junit.jupiter.api.Test;

/** Compares the package's classes with Open MPI's, and with what the checks call. */
class SignaturesTest {
    private static final ClassFileImporter IMPORTER = new ClassFileImporter();

    /** Of the protected members, programs can reach only these classes'. */
    private static final Set<String> EXTENSIBLE = Set.of("Struct", "Struct$Data");

    private static List<Class<?>> publicClasses() {
        return IMPORTER.importPackages("mpi").stream()
                .<Class<?>>map(type -> type.reflect())
                .filter(type -> Modifier.isPublic(type.getModifiers()) && type != TroupeInterop.class)
                .toList();
    }

    /** Each class's heading, and each of its members after its name. */
    private static Set<String> signatures(Stream<String> javap) {
        Set<String> signatures = new TreeSet<>();
        String owner = "";
        for (String line : javap.toList()) {
            if (line.endsWith("{")) {
                owner = line.replaceAll(".*?(class|interface) (\\S+).*", "$2");
                signatures.add(line);
            } else if (line.startsWith("  public") || (line.startsWith("  protected") && EXTENSIBLE.contains(owner))) {
                signatures.add(owner + ":" + line);
            }
        }
        return signatures;
    }

    /** javap's listing of a class, without the bridges that the compiler adds for narrower return types. */
    private static Stream<String> listing(Class<?> type) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "-protected",
                        "-constants",
                        "-cp",
                        System.getProperty("java.class.path"),
                        type.getName());
        List<String> bridges = Arrays.stream(type.getDeclaredMethods())
                .filter(Method::isBridge)
                .map(bridge -> " " + bridge.getReturnType().getName() + " " + bridge.getName() + "(")
                .toList();
        return text.toString()
                .lines()
                .filter(line -> bridges.stream().noneMatch(line::contains))
                .map(line -> line.replace("mpi.", "").replace("<java.lang.Object>", ""));
    }

    @Test
    void thePublicSignaturesAreOpenMpis() throws IOException {
        try (InputStream list = getClass().getResourceAsStream("/openmpi-signatures.txt")) {
            Set<String> expected = signatures(new String(list.readAllBytes(), UTF_8).lines());
            assertThat(expected).hasSizeGreaterThan(600);
            assertThat(signatures(publicClasses().stream().flatMap(SignaturesTest::listing)))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void theChecksCallEveryPublicMethod() {
        Set<Object> called = IMPORTER.importPackagesOf(Checks.class, MPI.class).stream()
                .filter(type -> type.getName().matches(".*(Checks|Endings)(\\$.*)?"))
                .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                .flatMap(call -> call.getTarget().resolveMember().stream())
                .filter(member -> member.getOwner().getPackageName().equals("mpi"))
                .map(member -> member.reflect())
                .collect(Collectors.toSet());
        assertThat(publicClasses().stream()
                        .flatMap(type -> Stream.<Executable>concat(
                                Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getConstructors())))
                        .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                        .filter(member -> !called.contains(member)))
                .isEmpty();
    }

    @Test
    void constantsHaveOpenMpisValues() {
        assertThat(new int[] {MPI.ANY_SOURCE, MPI.ANY_TAG, MPI.PROC_NULL, MPI.ROOT, MPI.UNDEFINED, MPI.BSEND_OVERHEAD})
                .containsExactly(-1, -1, -2, -4, -32766, 128);
        assertThat(new int[] {
                    MPI.ERR_BUFFER, MPI.ERR_RANK, MPI.ERR_TRUNCATE, MPI.ERR_PORT, MPI.ERR_WIN, MPI.ERR_PROC_ABORTED
                })
                .containsExactly(1, 6, 15, 43, 53, 74);
    }
}
