package io.coxswain.plan;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.status.StatusUpdate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each phase is a function of its arguments, and leaves them as it found them. */
class PlannerPhasesTest {

  static Stream<Arguments> passes() {
    return Stream.of(
        arguments("a new job", new JobScenario(workers(2, "Never"))),
        arguments("a gang restart", running(workers(3, "ExitCode")).exit("worker-1", 137)),
        arguments("a held failure", running(workers(3, "Never")).exit("worker-1", 1)),
        arguments(
            "replacements",
            running(workers(3, "ExitCode").alone()).evict("worker-0").exit("worker-1", 137)),
        arguments(
            "container restarts",
            running(workers(2, "OnFailure").alone())
                .kubelet("worker-1", pod -> pod.restartedInPlace(2))),
        arguments("a missing node", running(workers(2, "Never")).nodeMissing("worker-1")),
        arguments("the end of training", running(workers(2, "Never")).exit("worker-0", 0)),
        arguments("a failure", running(workers(1, "Never")).exit("worker-0", 1)),
        arguments(
            "a scale-down",
            running(workers(3, "Never")).edit(job -> job.role("Worker", "replicas", 2))),
        arguments(
            "a suspension",
            running(workers(2, "Never")).edit(job -> job.runPolicy("suspend", true))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("passes")
  void noPhaseChangesWhatAnEarlierOneReturned(String name, JobScenario scenario) {
    PlanContext context = PlanContext.of(scenario.job(), scenario.observe(), scenario.now());
    String contextBefore = context.toString();
    Classification classification = ClassifyPhase.run(context);
    String classificationBefore = classification.toString();
    Decision decision = DecidePhase.run(context, classification);
    String decisionBefore = decision.toString();
    ChildChanges children = ChildrenPhase.run(context, decision);
    String childrenBefore = children.toString();
    StatusUpdate update = StatusPhase.run(context, classification, decision, children);

    assertThat(update.status()).as("the pass has something to do").isNotEqualTo(scenario.status());
    assertThat(context).hasToString(contextBefore);
    assertThat(classification).hasToString(classificationBefore);
    assertThat(decision).hasToString(decisionBefore);
    assertThat(children).hasToString(childrenBefore);
    // Run again in the opposite order, each phase still gives the same answer.
    assertThat(StatusPhase.run(context, classification, decision, children)).isEqualTo(update);
    assertThat(ChildrenPhase.run(context, decision).actions())
        .map(ChildAction::name)
        .isEqualTo(children.actions().stream().map(ChildAction::name).toList());
    assertThat(DecidePhase.run(context, classification)).isEqualTo(decision);
    assertThat(ClassifyPhase.run(context)).isEqualTo(classification);
  }

  private static JobScenario running(SampleJob job) {
    return job.start().withoutPlanning();
  }
}
