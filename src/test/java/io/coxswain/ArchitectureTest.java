package io.coxswain;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import io.coxswain.kube.NettyChannels;
import io.coxswain.model.ResourceKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.coxswain");

  private static final Map<String, List<String>> MAY_IMPORT =
      Map.ofEntries(
          Map.entry("text", List.of()),
          Map.entry("model", List.of("text")),
          Map.entry("agent", List.of("text", "model")),
          Map.entry("framework", List.of("text", "model", "agent")),
          Map.entry("plan", List.of("text", "model", "agent")),
          Map.entry("diagnosis", List.of("text", "model")),
          Map.entry("progress", List.of("text", "model")),
          Map.entry("autoscale", List.of("text", "model")),
          Map.entry("kube", List.of("text", "model")),
          Map.entry("tls", List.of("text", "model", "kube")),
          Map.entry("history", List.of("text", "model", "kube")),
          Map.entry("sharding", List.of("text", "model", "kube")),
          Map.entry("cache", List.of("text", "model", "framework", "kube")),
          Map.entry(
              "operator",
              List.of(
                  "text",
                  "model",
                  "framework",
                  "plan",
                  "diagnosis",
                  "progress",
                  "autoscale",
                  "kube",
                  "cache",
                  "history",
                  "sharding")),
          Map.entry("view", List.of("text", "model", "framework", "cache", "history")),
          Map.entry("http", List.of("text", "model", "kube", "tls", "cache", "history", "view")),
          Map.entry(
              "metrics",
              List.of(
                  "text", "history", "model", "framework", "kube", "cache", "operator", "view")),
          Map.entry(
              "bus",
              List.of("text", "history", "model", "kube", "tls", "cache", "operator", "view")),
          Map.entry("local", List.of("text", "model")),
          Map.entry(
              "cli",
              List.of(
                  "text",
                  "model",
                  "framework",
                  "plan",
                  "kube",
                  "tls",
                  "cache",
                  "history",
                  "sharding",
                  "operator",
                  "view",
                  "http",
                  "metrics",
                  "bus",
                  "local")));

  private static final String[] CORE = {
    "io.coxswain.text..",
    "io.coxswain.model..",
    "io.coxswain.framework..",
    "io.coxswain.plan..",
    "io.coxswain.diagnosis..",
    "io.coxswain.progress..",
    "io.coxswain.history.timeline..",
    "io.coxswain.autoscale.."
  };

  private static final Set<String> UNREPEATABLE =
      Set.of("now", "currentTimeMillis", "nanoTime", "random", "randomUUID", "getenv", "sleep");

  @Test
  void eachPackageImportsOnlyThoseBelowIt() {
    LayeredArchitecture layers =
        layeredArchitecture().consideringOnlyDependenciesInLayers().withOptionalLayers(true);
    for (String layer : MAY_IMPORT.keySet()) {
      layers = layers.layer(layer).definedBy("io.coxswain." + layer + "..");
    }
    for (Map.Entry<String, List<String>> layer : MAY_IMPORT.entrySet()) {
      var rule = layers.whereLayer(layer.getKey());
      layers =
          layer.getValue().isEmpty()
              ? rule.mayNotAccessAnyLayer()
              : rule.mayOnlyAccessLayers(layer.getValue().toArray(String[]::new));
    }
    layers.ensureAllClassesAreContainedInArchitecture().check(PRODUCT);
  }

  @Test
  void kubeKnowsNothingAboutJobs() {
    noClasses()
        .that()
        .resideInAPackage("io.coxswain.kube..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.coxswain..")
                .and(resideOutsideOfPackages("io.coxswain.kube..", "io.coxswain.text.."))
                .and(not(equivalentTo(ResourceKind.class))))
        .check(PRODUCT);
  }

  @Test
  void onlyOneAdapterUsesTheInternalsOfVertx() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(NettyChannels.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..impl..", "io.vertx..internal..")
        .check(PRODUCT);
  }

  @Test
  void theCoreKnowsNoVertxAndNoClient() {
    classes()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.coxswain..",
            "java.lang..",
            "java.math",
            "java.nio.charset",
            "java.time..",
            "java.util..",
            "com.fasterxml.jackson.annotation",
            "tools.jackson..",
            "org.jspecify..",
            "com.google.re2j",
            "io.fabric8.kubernetes.api.model..")
        .check(PRODUCT);
  }

  @Test
  void noPackageHasMoreThan25Files() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      Map<Path, Long> sizes =
          files
              .filter(Files::isRegularFile)
              .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));

      assertThat(sizes)
          .isNotEmpty()
          .allSatisfy((folder, size) -> assertThat(size).as("%s", folder).isLessThanOrEqualTo(25));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/architecture.md", "docs/contributing.md"})
  void everyClassThatThesePagesNameExists(String page) throws IOException {
    List<String> named =
        Pattern.compile("`([A-Z][a-z]+[A-Z]\\w+)(\\.\\w+)?`")
            .matcher(Files.readString(Path.of(page)))
            .results()
            .map(name -> name.group(1) + ".java")
            .toList();

    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      assertThat(named)
          .isNotEmpty()
          .isSubsetOf(files.map(file -> file.getFileName().toString()).toList());
    }
  }

  @Test
  void theCoreReadsNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .accessTargetWhere(
            describe(
                "the JDK gives another answer each time",
                access ->
                    access.getTargetOwner().getName().startsWith("java.")
                        && UNREPEATABLE.contains(access.getName())))
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, InstantSource.class)
        .check(PRODUCT);
  }
}
