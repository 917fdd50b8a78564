package io.coxswain.plan;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.job.Durations;
import io.coxswain.job.Replica;
import io.coxswain.job.Setting;
import io.coxswain.job.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The two clocks that can fail a job. Both run from stored times, so they outlive a crash. */
final class Deadlines {
  private Deadlines() {}

  /** {@code activeDeadlineSeconds}. */
  static Optional<Outcome> active(Pass pass) {
    Duration deadline = requireNonNullElse(pass.job().runPolicy().deadline(), Durations.NEVER);
    return pass.startTime()
        .flatMap(start -> Durations.after(start, deadline))
        .filter(pass::reached)
        .map(
            due ->
                Outcome.failed(
                        due,
                        "The job passed its deadline (activeDeadlineSeconds: %d). Last state: %s"
                            .formatted(deadline.toSeconds(), pass.job().status().cause()))
                    .with(Outcome.Pods.STOPPED));
  }

  /** {@code start-timeout}, which is disarmed once each replica of the attempt has run. */
  static Optional<Outcome> start(Pass pass) {
    Duration timeout = pass.job().setting(Setting.START_TIMEOUT);
    Optional<Instant> due =
        pass.journal().attemptStart().flatMap(start -> Durations.after(start, timeout));
    if (due.isEmpty()
        || pass.journal().isUnderWay()
        || Completion.hasBegun(pass)
        || !pass.job().isValid()
        || !pass.reached(due.get())) {
      return Optional.empty();
    }
    List<Replica> late =
        pass.job().workload().replicas().stream()
            .filter(replica -> !pass.journal().ran().contains(replica))
            .toList();
    String cause =
        late.stream()
            .flatMap(replica -> pass.children().podOf(replica).flatMap(Troubles::of).stream())
            .findFirst()
            .orElse(pass.job().status().cause());
    return Optional.of(
        Outcome.refused(
            pass,
            "%s did not start within the start-timeout of %s. %s"
                .formatted(Words.count(late.size(), "replica"), Durations.format(timeout), cause)));
  }
}
