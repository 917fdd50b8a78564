package io.coxswain.plan;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.coxswain.plan.context.AttemptStatusBuilder;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.recovery.FutileRestartPolicy;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The arrows between the planner's packages, and the rules that keep its phases free of effects.
 */
class PlannerArchitectureTest {
  private static final JavaClasses PLANNER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.coxswain.plan");

  /**
   * Each package may use only those before it. The phases, in {@code plan} itself, use them all.
   */
  private static final List<String> ORDER =
      Stream.of(
              ".reason",
              ".context",
              ".progress",
              ".failure",
              ".lifecycle",
              ".recovery",
              ".resources",
              ".status",
              "")
          .map(name -> "io.coxswain.plan" + name)
          .toList();

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(PLANNER);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      String[] later = ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(PLANNER);
    }
  }

  @Test
  void onlyTheBuildersHaveFieldsThatChange() {
    fields()
        .that()
        .areDeclaredInClassesThat(
            JavaClass.Predicates.belongToAnyOf(
                    RecoveryStatusBuilder.class, AttemptStatusBuilder.class)
                .negate())
        // These only remember values that follow from the immutable context.
        .and()
        .doNotHaveFullName(FutileRestartPolicy.class.getName() + ".lateReplicas")
        .and()
        .doNotHaveFullName(FutileRestartPolicy.class.getName() + ".gangFailures")
        .should()
        .beFinal()
        .check(PLANNER);
  }

  @Test
  void noBuilderOutlivesTheUpdateThatMadeIt() {
    fields().should().notHaveRawType(RecoveryStatusBuilder.class).check(PLANNER);
  }

  @Test
  void theChildrenAndStatusPhasesDecideNothing() {
    noClasses()
        .that()
        .resideInAnyPackage("io.coxswain.plan.resources", "io.coxswain.plan.status")
        .should()
        .callMethod(PlanContext.class, "update", Consumer.class)
        .check(PLANNER);
  }
}
