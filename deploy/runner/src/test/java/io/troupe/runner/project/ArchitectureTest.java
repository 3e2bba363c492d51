package io.troupe.runner.project;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules between modules and packages. They are checked here because the runner's class path has every module. */
class ArchitectureTest {
    /** Each may use those before it. */
    private static final List<String> MODULES = List.of(
            "io.troupe.datatypes..",
            "io.troupe.runtime..",
            "io.troupe.collectives..",
            "io.troupe.rma..",
            "io.troupe.samples..",
            "mpi..",
            "io.troupe.runner..");

    private static final String[] DEPLOY = {"mpi..", "io.troupe.runner.."};

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/io/troupe/shaded/"))
            .importPackages("io.troupe", "mpi");

    @Test
    void noModuleKnowsALaterOne() {
        for (int later = 1; later < MODULES.size(); later++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(MODULES.subList(0, later).toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(MODULES.get(later))
                    .check(CLASSES);
        }
    }

    @Test
    void datatypesAndAlgorithmsKnowNothingOfAkka() {
        noClasses()
                .that()
                .resideInAnyPackage("io.troupe.datatypes..", "..internal.algorithm..", "..internal.schedule..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("akka..", "scala..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void samplesAndDeployUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage(DEPLOY)
                .or()
                .resideInAPackage("io.troupe.samples..")
                .should()
                .dependOnClassesThat(resideInAPackage("..internal..").and(resideOutsideOfPackage("mpi..")))
                .check(CLASSES);
    }

    @Test
    void deployKnowsNothingOfTheSamples() {
        noClasses()
                .that()
                .resideInAnyPackage(DEPLOY)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.troupe.samples..")
                .check(CLASSES);
    }

    @Test
    void onlyDeployExitsTheJvm() {
        noClasses()
                .that()
                .resideOutsideOfPackages(DEPLOY)
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .check(CLASSES);
    }

    @Test
    void nothingIsUnsafeOrNative() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("sun..", "jdk.internal..")
                .orShould()
                .dependOnClassesThat()
                .haveSimpleNameContaining("Unsafe")
                .check(CLASSES);
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(CLASSES);
    }

    /** So that a host on a later Akka can run Troupe. */
    @Test
    void onlyAkkasStableApiIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .areAnnotatedWith("akka.annotation.InternalApi")
                .orShould()
                .dependOnClassesThat()
                .areAnnotatedWith("akka.annotation.ApiMayChange")
                .check(CLASSES);
    }
}
