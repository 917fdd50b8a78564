package io.coxswain;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.coxswain");

  private static final Map<String, List<String>> MAY_IMPORT =
      Map.ofEntries(
          Map.entry("job", List.of()),
          Map.entry("framework", List.of("job")),
          Map.entry("plan", List.of("job", "framework")),
          Map.entry("autoscale", List.of("job")),
          Map.entry("kube", List.of("job")),
          Map.entry("cluster", List.of("job", "kube")),
          Map.entry(
              "operator", List.of("job", "framework", "plan", "autoscale", "kube", "cluster")),
          Map.entry("api", List.of("job", "framework", "kube", "cluster", "operator")),
          Map.entry("manifest", List.of("job")),
          Map.entry("check", List.of("job", "framework", "plan", "manifest")),
          Map.entry("status", List.of("job", "framework", "kube", "api")),
          Map.entry("local", List.of("job", "kube", "manifest")),
          Map.entry(
              "cli",
              List.of(
                  "job",
                  "framework",
                  "plan",
                  "autoscale",
                  "kube",
                  "cluster",
                  "operator",
                  "api",
                  "manifest",
                  "check",
                  "status",
                  "local")));

  private static final String[] CORE = {
    "io.coxswain.job..", "io.coxswain.framework..", "io.coxswain.plan..", "io.coxswain.autoscale.."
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
            "io.fabric8.kubernetes.api.model..")
        .check(PRODUCT);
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
