package io.millrace.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The borders between the modules. This module is the one that sees all of the product's classes. */
class ArchitectureTest {
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.millrace");

    private static final String JOURNAL = "io.millrace.internal.journal..";
    private static final String STATE = "io.millrace.internal.state..";
    private static final String CONNECTORS = "io.millrace.connectors..";
    private static final String PARQUET = "io.millrace.parquet..";
    private static final String S3 = "io.millrace.s3..";
    private static final String SQL = "io.millrace.sql..";
    private static final String MONITORING = "io.millrace.monitoring..";
    private static final String JOBS = "io.millrace.jobs..";
    private static final String CLI = "io.millrace.cli..";

    private static final DescribedPredicate<JavaClass> INTERNAL = resideInAPackage("io.millrace..internal..");
    private static final DescribedPredicate<JavaClass> ENGINE = resideInAPackage("io.millrace..")
            .and(not(resideInAnyPackage(JOURNAL, STATE, CONNECTORS, PARQUET, S3, SQL, MONITORING, JOBS, CLI)));
    private static final DescribedPredicate<JavaClass> ENGINE_API = ENGINE.and(not(INTERNAL));
    private static final DescribedPredicate<JavaClass> PLATFORM =
            resideInAnyPackage("java..", "com.sun.management..", "org.jspecify..");

    private static final DescribedPredicate<JavaClass> PUBLIC_API =
            resideInAPackage("io.millrace..").and(not(INTERNAL));

    @Test
    void theJournalUsesOnlyChronicleAndAgrona() {
        mayUse(resideInAPackage(JOURNAL), resideInAnyPackage("net.openhft.chronicle..", "org.agrona.."));
    }

    @Test
    void stateUsesOnlyAgronaAndRocksDb() {
        mayUse(resideInAPackage(STATE), resideInAnyPackage("org.agrona..", "org.rocksdb.."));
    }

    @Test
    void theOptionalRocksDbIsKnownToThreeClassesAlone() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.state\\.rocksdb\\.Rocks(Library|Database|Session)")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.rocksdb..")
                .check(PRODUCT);
    }

    @Test
    void theEngineUsesTheTwoLowModulesAndNotChronicle() {
        mayUse(
                ENGINE,
                resideInAnyPackage(
                        JOURNAL,
                        STATE,
                        "org.agrona..",
                        "com.lmax.disruptor..",
                        "net.openhft.affinity..",
                        "com.sun.jna..",
                        "org.HdrHistogram.."));
    }

    @Test
    void onlyTheChronicleConnectorKnowsChronicleAndTheJournalsFiles() {
        noClasses()
                .that(resideInAPackage(CONNECTORS)
                        .and(not(resideInAPackage("io.millrace.connectors.internal.chronicle.."))))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(JOURNAL, "net.openhft.chronicle..")
                .check(PRODUCT);
    }

    @Test
    void connectorsUseOnlyTheEnginesPublicApi() {
        mayUse(
                resideInAPackage(CONNECTORS),
                ENGINE_API.or(resideInAnyPackage(
                        JOURNAL,
                        "net.openhft.chronicle..",
                        "com.fasterxml.jackson..",
                        "com.github.luben.zstd..",
                        "org.apache.kafka..",
                        "org.apache.commons.compress..",
                        "org.apache.commons.io..",
                        "org.mozilla.universalchardet..")));
    }

    @Test
    void parquetIsAConnectorLikeAnyOther() {
        mayUse(
                resideInAPackage(PARQUET),
                ENGINE_API
                        .or(resideInAPackage(CONNECTORS).and(not(INTERNAL)))
                        .or(resideInAnyPackage(
                                "org.apache.parquet.format..",
                                "shaded.parquet.org.apache.thrift..",
                                "com.github.luben.zstd..",
                                "io.airlift.compress..",
                                "org.brotli..")));
    }

    @Test
    void s3UsesOnlyTheEnginesPublicApiAndTheSdk() {
        mayUse(resideInAPackage(S3), ENGINE_API.or(resideInAnyPackage("software.amazon.awssdk..", "javax.net.ssl..")));
    }

    @Test
    void sqlUsesOnlyTheEnginesPublicApiAndItsBatchesParametersTimesAndNumbers() {
        mayUse(
                resideInAPackage(SQL),
                ENGINE_API
                        .or(resideInAnyPackage(
                                "io.millrace.internal.batch",
                                "io.millrace.internal.parameter",
                                "io.millrace.internal.time",
                                "io.millrace.internal.number"))
                        .or(resideInAnyPackage(
                                "org.apache.calcite..", "com.google.common..", "org.apache.commons.text..")));
    }

    @Test
    void calciteStaysWithinThePlannerAndYamlWithinJobFiles() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.millrace.sql.internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.calcite..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.millrace.jobs.internal.yaml..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.snakeyaml..")
                .check(PRODUCT);
    }

    @Test
    void monitoringUsesOnlyTheEnginesPublicApi() {
        mayUse(
                resideInAPackage(MONITORING),
                ENGINE_API.or(
                        resideInAnyPackage("com.sun.net.httpserver..", "io.prometheus..", "com.fasterxml.jackson..")));
    }

    @Test
    void jobsUseOnlyThePublicApisOfTheModulesBelow() {
        mayUse(
                resideInAPackage(JOBS),
                PUBLIC_API
                        .and(not(resideInAPackage(CLI)))
                        .or(resideInAnyPackage("org.snakeyaml..", "org.apache.commons.text..")));
    }

    @Test
    void theCommandUsesNoInternalPackageOfAnotherModule() {
        mayUse(resideInAPackage(CLI), PUBLIC_API.and(not(resideInAPackage(SQL))).or(resideInAPackage("picocli..")));
    }

    /** Only the stored job of version 1 has options as the command line spells them. */
    @Test
    void noLibraryNamesAnOptionOrACommand() throws IOException {
        Pattern named = Pattern.compile("(?<![\\w-])--(?!add-(opens|exports)|long=)[a-z]{2}|'millrace [a-z]");
        for (String module : List.of(
                "journal",
                "offheap-state",
                "engine",
                "tools/connectors",
                "tools/parquet",
                "tools/s3",
                "tools/sql",
                "tools/monitoring",
                "tools/jobs")) {
            try (Stream<Path> files = Files.walk(Outcome.ROOT.resolve(module).resolve("src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile)
                        .filter(file -> !file.endsWith("Version1.java"))
                        .toList()) {
                    assertThat(Files.readAllLines(file))
                            .as(file.toString())
                            .filteredOn(line -> named.matcher(line).find() && line.contains("\""))
                            .isEmpty();
                }
            }
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noPublicSignatureShowsAnInternalOrThirdPartyType() {
        List<JavaClass> api = PRODUCT.stream().filter(ArchitectureTest::isApi).toList();
        List<String> leaks = new ArrayList<>();
        for (JavaClass type : api) {
            findLeaks(
                    type.getName(), Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream()), leaks);
            type.getFields().stream()
                    .filter(ArchitectureTest::isVisible)
                    .forEach(field -> findLeaks(field.getFullName(), Stream.of(field.getType()), leaks));
            type.getCodeUnits().stream()
                    .filter(ArchitectureTest::isVisible)
                    .forEach(unit -> findLeaks(unit.getFullName(), signature(unit), leaks));
        }
        assertThat(api)
                .extracting(JavaClass::getSimpleName)
                .contains("Engine", "Row", "RowOutput", "JobSpec", "StatusServer");
        assertThat(leaks).isEmpty();
    }

    private static void mayUse(DescribedPredicate<JavaClass> module, DescribedPredicate<JavaClass> others) {
        classes()
                .that(module)
                .should()
                .onlyDependOnClassesThat(module.or(others).or(PLATFORM))
                .check(PRODUCT);
    }

    private static Stream<JavaType> signature(JavaCodeUnit unit) {
        List<JavaType> types = new ArrayList<>(unit.getParameterTypes());
        types.add(unit.getReturnType());
        types.addAll(unit.getExceptionTypes());
        return types.stream();
    }

    private static void findLeaks(String place, Stream<JavaType> types, List<String> leaks) {
        types.flatMap(type -> type.getAllInvolvedRawTypes().stream())
                .filter(type -> !type.isPrimitive() && !type.getPackageName().startsWith("java.") && !isApi(type))
                // Feed handlers built on Aeron hold their text in these.
                .filter(type -> !type.getName().equals("org.agrona.DirectBuffer"))
                .forEach(type -> leaks.add(place + " shows " + type.getName()));
    }

    static boolean isApi(JavaClass type) {
        return type.getName().startsWith("io.millrace.")
                && !INTERNAL.test(type)
                && !type.getName().startsWith("io.millrace.cli.")
                && isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
