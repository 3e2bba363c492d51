package io.troupe.runner.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runner.rank.Program;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaCommandLineTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "java Main, default",
        "java -cp a:lib/* Main, a:lib/*",
        "java -cp a -classpath b Main, b",
        "java --class-path a Main, a",
        "java --class-path=a Main, a"
    })
    void theClassPathIsFoundInEachSpelling(String command, String classPath) throws IOException {
        assertThat(parse(command).jvm().classPath()).isEqualTo(classPath);
    }

    @Test
    void optionsBeforeTheClassAreJavasAndThoseAfterItTheProgramsOwn() throws IOException {
        Path file = Files.writeString(directory.resolve("options"), "-Xmx1g\n-cp 'a b'");

        JavaCommandLine line = parse("java --add-opens a/b=c @" + file + " -Dk=v app.Main -cp x @y");

        assertThat(line.jvm().options()).containsExactly("--add-opens", "a/b=c", "-Xmx1g", "-Dk=v");
        assertThat(line.jvm().classPath()).isEqualTo("a b");
        assertThat(line.program()).isEqualTo(new Program("app.Main", List.of("-cp", "x", "@y")));
    }

    @Test
    void aJarNamesItsMainClassAndIsTheWholeClassPath() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "app.Main");
        Path jar = directory.resolve("app.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();

        JavaCommandLine line = parse("java -cp unused -jar " + jar + " one");

        assertThat(line.jvm().classPath()).isEqualTo(jar.toString());
        assertThat(line.program()).isEqualTo(new Program("app.Main", List.of("one")));
    }

    @ParameterizedTest
    @CsvSource({
        "./a.out, only Java programs",
        "java -Xmx1g, no main class",
        "java -cp, needs a value",
        "java Main.java, compiled class",
        "java -jar missing.jar, missing.jar",
        "java @missing Main, @missing"
    })
    void whatCannotRunIsRefused(String command, String complaint) {
        assertThatThrownBy(() -> parse(command))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aHostListMayNameOnlyThisHost() throws IOException {
        assertThat(HostList.localSlots(
                        List.of("localhost:2", "# spare", "", "127.0.0.1 slots=3 max_slots=4", "localhost")))
                .isEqualTo(6);
        assertThatThrownBy(() -> HostList.localSlots(List.of("localhost", "192.0.2.77:4")))
                .hasMessageContainingAll("192.0.2.77", "troupe node");
    }

    private static JavaCommandLine parse(String command) throws IOException {
        return JavaCommandLine.parse(List.of(command.split(" ")), "default");
    }
}
