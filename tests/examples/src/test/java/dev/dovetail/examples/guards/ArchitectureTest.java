package dev.dovetail.examples.guards;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.dovetail.examples.guards.Product.CLASSES;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/architecture.md that can be read off the classes. */
class ArchitectureTest {
  private static final String COMMAND = "dev.dovetail.cli..";
  private static final String INTERNAL = "dev.dovetail.engine.internal.";
  private static final String[] ENGINE = {"dev.dovetail.engine..", "dev.dovetail.rendezvous.."};
  private static final String[] TELEMETRY = {
    "dev.dovetail.stats..",
    "dev.dovetail.profile",
    "dev.dovetail.profile.internal..",
    "dev.dovetail.buffer"
  };
  private static final String[] PROTOCOL =
      Stream.of(
              "channel",
              "channel.frame",
              "channel.credit",
              "channel.compress",
              "channel.link",
              "lifecycle",
              "inbox",
              "exchange",
              "collective",
              "worker")
          .map(name -> INTERNAL + name)
          .toArray(String[]::new);
  private static final Pattern TYPE_COMMENT = Pattern.compile("(?ms)^/\\*\\*.*?\\*/");

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "stats,        ''",
    "buffer,       dev.dovetail.stats net.openhft.chronicle",
    "engine,       core com.lmax.disruptor",
    "json,         telemetry com.fasterxml.jackson",
    "prometheus,   core com.fasterxml.jackson io.prometheus com.sun.net.httpserver",
    "micrometer,   dev.dovetail.stats io.micrometer",
    "opentelemetry, telemetry io.opentelemetry",
    "redis,        core redis.clients",
    "compression,  core com.github.luben net.jpountz",
    "table,        core io.trino.tpch org.apache.commons.compress org.apache.commons.io"
        + " com.google.common",
    "arrow,        core org.apache.arrow org.apache.commons.compress com.github.luben"
        + " com.google.flatbuffers com.dynatrace.hash4j",
    "profile.page, telemetry com.fasterxml.jackson",
    "sparklog, telemetry dev.dovetail.profile.page com.fasterxml.jackson com.github.luben net.jpountz org.xerial com.ning",
    "monitor, core dev.dovetail.json dev.dovetail.profile.page dev.dovetail.prometheus com.fasterxml.jackson io.prometheus com.sun.net.httpserver",
  })
  void aModuleUsesOnlyWhatLiesBelowIt(String module, String uses) {
    DescribedPredicate<JavaClass> own =
        module.equals("engine")
            ? resideInAnyPackage(ENGINE)
            : resideInAPackage("dev.dovetail." + module + "..");
    DescribedPredicate<JavaClass> allowed =
        own.or(
            resideInAnyPackage(
                "", "java..", "javax..", "com.sun.management", "jdk.jfr", "org.jspecify.."));
    for (String name : uses.split(" ", -1)) {
      if (name.equals("core")) {
        allowed =
            allowed.or(resideInAnyPackage(ENGINE)).or(resideInAPackage("dev.dovetail.buffer.."));
      }
      if (name.equals("core") || name.equals("telemetry")) {
        allowed = allowed.or(resideInAnyPackage(TELEMETRY));
      } else if (!name.isEmpty()) {
        allowed = allowed.or(resideInAPackage(name + ".."));
      }
    }
    classes().that(own).should().onlyDependOnClassesThat(allowed).check(CLASSES);
  }

  @Test
  void theReportsKnowNoEngine() {
    classes()
        .that()
        .resideInAnyPackage("dev.dovetail.profile", "dev.dovetail.profile.internal..")
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(TELEMETRY)
                .or(resideInAnyPackage("", "java..", "javax.crypto..", "org.jspecify..")))
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.dovetail.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "event, ''",
    "loop, event",
    "channel, ''",
    "channel.tcp, channel",
    "channel.tls, channel",
    "channel.shm, channel",
    "channel.frame, channel",
    "channel.compress, event loop codec channel channel.frame",
    "channel.credit, channel.frame",
    "codec, ''",
    "channel.link, event loop channel channel.frame channel.credit",
    "inbox, event loop channel.frame channel.credit",
    "lifecycle, event loop channel channel.frame channel.credit channel.link",
    "exchange, event loop channel channel.frame channel.credit channel.link inbox lifecycle",
    "collective, loop channel inbox exchange",
    "worker, event loop channel channel.compress channel.frame channel.link lifecycle exchange",
    "telemetry.trace, event",
    "telemetry.host, telemetry.trace",
    "telemetry.profiler, event telemetry.trace telemetry.host",
    "telemetry.operator, ''",
    "telemetry.monitor, event telemetry telemetry.profiler",
    "telemetry, event channel.frame telemetry.trace telemetry.profiler telemetry.operator",
  })
  void aPartOfTheEngineUsesOnlyThePartsBelowIt(String part, String uses) {
    String[] allowed =
        Stream.of((part + " config " + uses).strip().split(" ", -1))
            .map(name -> INTERNAL + name)
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + part)
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.dovetail.engine..")
                .and(DescribedPredicate.not(resideInAnyPackage(allowed))))
        .check(CLASSES);
  }

  /** It reports events, and of the reports' types names only the failure that it agrees on. */
  @Test
  void theProtocolKnowsNoTelemetry() {
    noClasses()
        .that()
        .resideInAnyPackage(PROTOCOL)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.dovetail.stats..", "dev.dovetail.profile..")
                .and(
                    describe(
                        "are not Failure or Registration",
                        type ->
                            !type.getBaseComponentType()
                                .getName()
                                .matches(".*\\.(Failure(\\$Kind)?|Registration)"))))
        .check(CLASSES);
  }

  @Test
  void theProtocolReadsNothingBackFromItsListeners() {
    methods()
        .that()
        .areDeclaredInClassesThat()
        .haveNameMatching(".*\\.event\\.\\w+Listener")
        .and()
        .haveNameNotMatching("(operation|query)Seen")
        .should()
        .haveRawReturnType(void.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheTcpPackageKnowsSockets() {
    noClasses()
        .that()
        .resideInAnyPackage(PROTOCOL)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net", "java.nio.channels")
        .check(CLASSES);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.endsWith("-info"))
                .toList())
        .doesNotHaveDuplicates();
  }

  @Test
  void bridgesAndTheCommandDriveTheEngineAsAnyUserDoes() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ENGINE)
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.dovetail.engine.internal..")
                .and(resideOutsideOfPackage(INTERNAL + "config"))
                .and(resideOutsideOfPackage(INTERNAL + "codec")))
        .check(CLASSES);
  }

  @Test
  void noPublicSignatureNamesAHiddenType() {
    List<String> leaks =
        Product.apiTypes()
            .flatMap(Product::apiMembers)
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream()
                        .anyMatch(type -> CLASSES.contain(type.getName()) && !Product.isApi(type)))
            .map(member -> member.getFullName())
            .toList();
    assertThat(leaks).isEmpty();
  }

  @Test
  void eachPublicTypeSaysWhichThreadsMayCallIt() throws IOException {
    List<Path> sources = Product.sources();
    for (JavaClass type : Product.apiTypes().filter(JavaClass::isTopLevelClass).toList()) {
      String file = type.getName().replace('.', '/') + ".java";
      Path source = sources.stream().filter(path -> path.endsWith(file)).findAny().orElseThrow();
      Matcher comment = TYPE_COMMENT.matcher(Files.readString(source));
      assertThat(comment.find() ? comment.group() : "").as(file).containsIgnoringCase("thread");
    }
  }

  @Test
  void onlyTheCommandPrintsOrEndsTheProcess() {
    noClasses()
        .that()
        .resideOutsideOfPackage(COMMAND)
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .accessTargetWhere(uses(System.class, "exit").or(uses(Runtime.class, "exit", "halt")))
        .check(CLASSES);
  }

  @Test
  void noStaticFieldChanges() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }

  @Test
  void aStatisticsIsNeitherGlobalNorReplaced() {
    fields()
        .that()
        .haveRawType(Statistics.class)
        .and()
        .areNotDeclaredIn("dev.dovetail.engine.Engine$Builder")
        .should()
        .beFinal()
        .andShould()
        .notBeStatic()
        .check(CLASSES);
    assertThat(CLASSES.get(Statistics.class).getModifiers()).contains(JavaModifier.FINAL);
  }

  @Test
  void onlyCodeThatStartsARankCreatesAStatistics() {
    noClasses()
        .that()
        .resideOutsideOfPackages(COMMAND, "dev.dovetail.spark..")
        .and()
        .haveNameNotMatching("dev\\.dovetail\\.(stats\\.Statistics|engine\\.Startup)")
        .should()
        .accessTargetWhere(uses(Statistics.class, "create", "<init>"))
        .check(CLASSES);
  }

  @Test
  void exportersNeitherReadNorClearTheWindow() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.dovetail.prometheus..", "dev.dovetail.micrometer..")
        .should()
        .accessTargetWhere(uses(Statistics.class, "snapshot", "snapshotAndClear", "clear"))
        .check(CLASSES);
  }

  @Test
  void theProtocolDoesNotSleepOrTouchFilesOrNames() {
    noClasses()
        .that()
        .resideInAnyPackage(PROTOCOL)
        .should()
        .accessTargetWhere(
            uses(Thread.class, "sleep", "join")
                .or(uses(InetAddress.class, "getByName", "getAllByName", "getHostName")))
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("java.nio.file")
        .check(CLASSES);
  }

  @Test
  void theProtocolAndTheVerdictReadNoWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            Stream.concat(Stream.of(PROTOCOL), Stream.of("dev.dovetail.profile.internal.."))
                .toArray(String[]::new))
        .should()
        .accessTargetWhere(uses(System.class, "currentTimeMillis").or(uses(Instant.class, "now")))
        .check(CLASSES);
  }

  private static DescribedPredicate<JavaAccess<?>> uses(Class<?> owner, String... names) {
    Set<String> members = Set.of(names);
    return describe(
        "the target is " + owner.getSimpleName() + "." + String.join(" or ", names),
        access ->
            access.getTargetOwner().isEquivalentTo(owner) && members.contains(access.getName()));
  }
}
