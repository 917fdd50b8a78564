package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.trainjob.RuntimeSpec.BatchJob;
import io.coxswain.framework.trainjob.RuntimeSpec.FailurePolicy;
import io.coxswain.framework.trainjob.RuntimeSpec.FailureRule;
import io.coxswain.framework.trainjob.RuntimeSpec.OnExitCodes;
import io.coxswain.framework.trainjob.RuntimeSpec.PodFailureRule;
import io.coxswain.model.rules.ExitCodeRule;
import io.coxswain.model.settings.Setting;
import io.coxswain.text.IntRanges;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the two levels at which a runtime handles failures into one. There, a Job retries its pods
 * and then fails, and the {@code failurePolicy} may restart everything. Here, each exit code of a
 * group is fatal, free or retried, and the job has one limit on its retries.
 */
final class FailureRules {
  static final String FAIL = "FailJobSet";
  private static final String RESTART = "RestartJobSet";
  private static final String RESTART_FREELY = "RestartJobSetAndIgnoreMaxRestarts";
  private static final String PATH = TrainingRuntime.JOB_SET + ".failurePolicy";
  private static final int DEFAULT_BACKOFF_LIMIT = 6;
  private static final int MAX_EXIT_CODE = 255;
  private static final int MAX_RULES = 20;
  private static final List<String> JOB_FAILURE_REASONS =
      List.of(
          "BackoffLimitExceeded",
          "PodFailurePolicy",
          "DeadlineExceeded",
          "FailedIndexes",
          "MaxFailedIndexesExceeded");

  /**
   * How one group's failures are handled.
   *
   * @param retries how many are retried, or null for any number
   */
  record OfGroup(@Nullable Integer retries, ExitCodeRule rule) {}

  private record Rule(FailureRule written, String action) {}

  private final TrainingRuntime runtime;
  private final int maxRestarts;
  private final List<Rule> rules = new ArrayList<>();

  FailureRules(TrainingRuntime runtime, List<JobGroup> groups) {
    this.runtime = runtime;
    FailurePolicy policy =
        requireNonNullElse(runtime.jobSet().failurePolicy(), new FailurePolicy(0, "", List.of()));
    this.maxRestarts =
        requireNonNullElse(
            runtime.job().atLeast(0, runtime.field(PATH + ".maxRestarts"), policy.maxRestarts()),
            0);
    if (runtime
        .choose(
            PATH + ".restartStrategy",
            policy.restartStrategy(),
            "Recreate",
            "BlockingRecreate",
            "InPlaceRestart")
        .equals("InPlaceRestart")) {
      runtime.refuse(
          PATH + ".restartStrategy",
          "InPlaceRestart needs JobSet's agent",
          "remove both, and give the job the annotation "
              + Setting.RESTART.annotation()
              + ": in-place");
    }
    if (isTooLong(PATH + ".rules", policy.rules())) {
      return;
    }
    for (int index = 0; index < policy.rules().size(); index++) {
      FailureRule rule = policy.rules().get(index);
      String at = PATH + ".rules[" + index + "]";
      JobRoles.named(runtime, groups, at + ".targetReplicatedJobs", rule.targetReplicatedJobs());
      rules.add(
          new Rule(
              rule, runtime.choose(at + ".action", rule.action(), RESTART, FAIL, RESTART_FREELY)));
      rule.onJobFailureReasons().stream()
          .filter(reason -> !JOB_FAILURE_REASONS.contains(reason))
          .findFirst()
          .ifPresent(
              reason ->
                  runtime.refuse(
                      at + ".onJobFailureReasons",
                      "no Job fails with " + MessageText.quote(reason),
                      "use BackoffLimitExceeded or PodFailurePolicy"));
      runtime.refuseIfSet(
          at + ".onJobFailureMessagePatterns",
          rule.onJobFailureMessagePatterns().isEmpty() ? null : true,
          "there is no Job to give a message, so use onJobFailureReasons");
    }
  }

  OfGroup of(JobGroup group, BatchJob job) {
    String path = group.path() + ".template.spec";
    long perRun =
        1L
            + requireNonNullElse(
                runtime.job().atLeast(0, runtime.field(path + ".backoffLimit"), job.backoffLimit()),
                DEFAULT_BACKOFF_LIMIT);
    Integer retries =
        switch (actionFor(group, "BackoffLimitExceeded")) {
          case RESTART_FREELY -> null;
          case RESTART -> (int) Math.min(perRun * (maxRestarts + 1L) - 1, Integer.MAX_VALUE);
          default -> (int) (perRun - 1);
        };
    List<PodFailureRule> podRules =
        job.podFailurePolicy() == null ? List.of() : job.podFailurePolicy().rules();
    return new OfGroup(
        retries,
        exitCodes(
            group,
            isTooLong(path + ".podFailurePolicy.rules", podRules) ? List.of() : podRules,
            path + ".podFailurePolicy.rules"));
  }

  private ExitCodeRule exitCodes(JobGroup group, List<PodFailureRule> podRules, String path) {
    IntRanges fatal = runtime.job().fatalExitCodes();
    IntRanges free = IntRanges.NONE;
    IntRanges matched = IntRanges.NONE;
    for (int index = 0; index < podRules.size(); index++) {
      PodFailureRule rule = podRules.get(index);
      String at = path + "[" + index + "]";
      String podAction =
          runtime.choose(at + ".action", rule.action(), "Count", "Ignore", "FailJob");
      String action = podAction.equals("FailJob") ? actionFor(group, "PodFailurePolicy") : "";
      boolean isFree = podAction.equals("Ignore") || action.equals(RESTART_FREELY);
      checkConditions(rule, isFree, at);
      for (int code : codesOf(group, rule.onExitCodes(), at + ".onExitCodes")) {
        if (matched.contains(code)) {
          continue;
        }
        matched = matched.with(code, true);
        if (action.equals(FAIL) || (action.equals(RESTART) && maxRestarts == 0)) {
          fatal = fatal.with(code, true);
        } else if (isFree) {
          free = free.with(code, true);
        }
      }
    }
    return new ExitCodeRule(fatal, free);
  }

  /** A disruption is free here, so a rule about pod conditions must ask for no more than that. */
  private void checkConditions(PodFailureRule rule, boolean isFree, String path) {
    if (rule.onPodConditions().isEmpty()) {
      if (rule.onExitCodes() == null) {
        runtime.refuse(path, "the rule matches nothing", "add onExitCodes or onPodConditions");
      }
      return;
    }
    if (rule.onPodConditions().stream()
        .anyMatch(
            each ->
                !each.type().equals("DisruptionTarget")
                    || !List.of("", "True").contains(each.status()))) {
      runtime.refuse(
          path + ".onPodConditions",
          "Coxswain knows only the condition DisruptionTarget, with the status True",
          "remove the rule");
    } else if (!isFree
        && runtime.job().settings().get(Setting.ON_DISRUPTION) != Setting.OnDisruption.FAIL) {
      runtime.refuse(
          path + ".onPodConditions",
          "the rule counts a disruption as a failure",
          "remove it, or give the job the annotation "
              + Setting.ON_DISRUPTION.annotation()
              + ": fail");
    }
  }

  private int[] codesOf(JobGroup group, @Nullable OnExitCodes codes, String path) {
    if (codes == null) {
      return new int[0];
    }
    if (!codes.containerName().isEmpty()
        && !codes.containerName().equals(group.template().mainContainer())) {
      runtime.refuse(
          path + ".containerName",
          "a rule can name only the main container",
          "use " + group.template().mainContainer());
    }
    boolean listed =
        runtime.choose(path + ".operator", codes.operator(), "In", "NotIn").equals("In");
    Set<Integer> values = new HashSet<>(codes.values());
    return IntStream.rangeClosed(1, MAX_EXIT_CODE)
        .filter(code -> values.contains(code) == listed)
        .toArray();
  }

  private String actionFor(JobGroup group, String reason) {
    return rules.stream()
        .filter(
            rule ->
                admits(rule.written().targetReplicatedJobs(), group.name())
                    && admits(rule.written().onJobFailureReasons(), reason))
        .map(Rule::action)
        .findFirst()
        .orElse(RESTART);
  }

  private static boolean admits(List<String> allowed, String value) {
    return allowed.isEmpty() || allowed.contains(value);
  }

  private boolean isTooLong(String path, List<?> list) {
    if (list.size() > MAX_RULES) {
      runtime.refuse(path, "it has " + list.size() + " entries", "use at most " + MAX_RULES);
    }
    return list.size() > MAX_RULES;
  }
}
