package io.coxswain.framework.trainjob;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.rules.FailureRule;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a TrainJob's groups into roles, and says which of them train and which decide success. */
final class JobRoles {
  private static final String SUCCESS_POLICY = TrainingRuntime.JOB_SET + ".successPolicy";

  private final TrainingRuntime runtime;
  private final List<JobGroup> groups;
  private final Map<String, List<Role>> byGroup = new LinkedHashMap<>();
  private final List<FailureRules.OfGroup> failures = new ArrayList<>();

  /** The job's own {@code backoffLimit}, if it has one, also retries what the runtime would not. */
  JobRoles(TrainingRuntime runtime, List<JobGroup> groups, boolean hasOwnLimit) {
    this.runtime = runtime;
    this.groups = groups;
    FailureRules rules = new FailureRules(runtime, groups);
    Map<String, RuntimeSpec.BatchJob> jobs = new HashMap<>();
    runtime
        .jobSet()
        .replicatedJobs()
        .forEach(entry -> jobs.putIfAbsent(entry.name(), JobGroupReader.jobOf(entry)));
    for (JobGroup group : groups) {
      failures.add(rules.of(group, requireNonNull(jobs.get(group.name()))));
    }
    // Where no group is retried, the job's limit of 0 says so, and gives the reason that clients
    // expect.
    boolean retriesSome = !Objects.equals(backoffLimit(), 0);
    for (int index = 0; index < groups.size(); index++) {
      FailureRules.OfGroup failure = failures.get(index);
      boolean isNeverRetried = retriesSome && !hasOwnLimit && Objects.equals(failure.retries(), 0);
      byGroup.put(
          groups.get(index).name(),
          rolesOf(
              groups.get(index),
              isNeverRetried ? RestartPolicy.NEVER : RestartPolicy.REPLACE,
              failure.rule()));
    }
  }

  /** The groups that a list names, or all if it is empty. An unknown name refuses the job. */
  static List<JobGroup> named(
      TrainingRuntime runtime, List<JobGroup> groups, String path, List<String> names) {
    List<String> known = groups.stream().map(JobGroup::name).toList();
    names.stream()
        .filter(name -> !known.contains(name))
        .findFirst()
        .ifPresent(
            name ->
                runtime.refuse(
                    path,
                    "no group is named " + MessageText.quote(name),
                    "use " + Choices.anyOf(known)));
    return groups.stream()
        .filter(group -> names.isEmpty() || names.contains(group.name()))
        .toList();
  }

  List<Role> all() {
    return of(groups);
  }

  List<Role> of(List<JobGroup> some) {
    return some.stream()
        .flatMap(group -> byGroup.getOrDefault(group.name(), List.of()).stream())
        .toList();
  }

  /** The most retries that any group has, or null if one has no limit. */
  @Nullable Integer backoffLimit() {
    return failures.stream().anyMatch(each -> each.retries() == null)
        ? null
        : failures.stream()
            .map(FailureRules.OfGroup::retries)
            .max(Comparator.naturalOrder())
            .orElse(null);
  }

  /** The trainer's group. A runtime that has none trains in the groups that can run together. */
  List<JobGroup> training() {
    List<JobGroup> trainer =
        groups.stream().filter(group -> group.step().equals(JobGroup.TRAINER)).toList();
    return !trainer.isEmpty()
        ? trainer
        : groups.stream()
            .filter(group -> !group.isInitializer() && !mustCompleteFirst(group))
            .toList();
  }

  /** That of the pods that train, or else of the first group that has one. It may be empty. */
  String priorityClass() {
    return Stream.concat(training().stream(), groups.stream())
        .map(group -> Json.text(group.template().newBuilder().spec(), "priorityClassName"))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  List<Role> ofGroup(String name) {
    return byGroup.getOrDefault(name, List.of());
  }

  /** The operator {@code Any}: all replicas of any one role. */
  private static final class AnyRole implements SuccessRule {
    @Override
    public int rolesNeeded(int successRoles) {
      return 1;
    }
  }

  SuccessRule successRule() {
    RuntimeSpec.SuccessPolicy policy = runtime.jobSet().successPolicy();
    return policy != null
            && runtime
                .choose(SUCCESS_POLICY + ".operator", policy.operator(), "All", "Any")
                .equals("Any")
        ? new AnyRole()
        : SuccessRule.ALL;
  }

  /**
   * The keys of the roles that decide success, with those that train first.
   *
   * @param endless the groups that never exit, and so decide nothing unless they are named
   */
  List<String> successRoles(SuccessRule rule, List<JobGroup> endless) {
    RuntimeSpec.SuccessPolicy policy = runtime.jobSet().successPolicy();
    List<String> targets = policy == null ? List.of() : policy.targetReplicatedJobs();
    Set<String> deciding = new HashSet<>();
    named(runtime, groups, SUCCESS_POLICY + ".targetReplicatedJobs", targets).stream()
        .filter(group -> !targets.isEmpty() || !endless.contains(group))
        .forEach(group -> deciding.add(group.name()));
    // A target implies the groups that complete before it, and one of those may be the trainer.
    for (int index = groups.size() - 1; index >= 0 && rule.equals(SuccessRule.ALL); index--) {
      if (deciding.contains(groups.get(index).name())) {
        groups.get(index).dependsOn().stream()
            .filter(JobGroup.Dependency::complete)
            .forEach(each -> deciding.add(each.group()));
      }
    }
    List<JobGroup> training = training();
    List<String> keys =
        groups.stream()
            .filter(group -> deciding.contains(group.name()))
            .sorted(comparing(group -> !training.contains(group)))
            .flatMap(group -> group.roleKeys().stream())
            .toList();
    if (keys.isEmpty() && runtime.job().problemCount() == 0) {
      runtime.refuse(
          SUCCESS_POLICY, "no pod can decide the job's outcome", "name a group that has pods");
    }
    return keys.isEmpty() ? List.of("") : keys;
  }

  private static List<Role> rolesOf(JobGroup group, RestartPolicy policy, FailureRule failureRule) {
    return IntStream.range(0, group.jobs())
        .mapToObj(
            index ->
                new Role(
                    group.roleName(index),
                    group.roleKey(index),
                    group.pods(),
                    policy,
                    group.template(),
                    failureRule))
        .toList();
  }

  boolean mustCompleteFirst(JobGroup group) {
    return groups.stream()
        .anyMatch(later -> later.dependsOn().contains(new JobGroup.Dependency(group.name(), true)));
  }
}
