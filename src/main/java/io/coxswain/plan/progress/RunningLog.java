package io.coxswain.plan.progress;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log of a running main container.
 *
 * @param activity null until this run's log has been read
 * @param progress null until it has shown a step, and always for a pod that does not train
 */
public record RunningLog(
    ObservedPod pod,
    Container container,
    @Nullable LogActivity activity,
    @Nullable ProgressReading progress) {
  /** A wider job is sampled, so that the time to confirm a stall does not grow with its size. */
  private static final int MAX_SAMPLE = 64;

  /**
   * The logs that are watched for a job. They are those of all its running pods or, in a wide job,
   * of the lead, of each role's first and last replica, and of others that are evenly spaced.
   * Programs that log on one rank use the first or the last, so those come first.
   */
  public static List<RunningLog> sampleOf(PlanContext context) {
    List<RunningLog> all = new ArrayList<>();
    List<RunningLog> ends = new ArrayList<>();
    for (Role role : context.workload().roles()) {
      List<RunningLog> logs =
          role.members().stream().flatMap(replica -> of(context, role, replica).stream()).toList();
      all.addAll(logs);
      if (!logs.isEmpty()) {
        ends.addAll(0, List.of(logs.get(logs.size() - 1), logs.get(0)));
      }
    }
    List<RunningLog> preferred =
        Stream.of(
                all.stream().filter(log -> context.workload().isLead(log.pod().replica())),
                ends.stream(),
                // The spacing shifts when a pod comes or goes, which must not drop one that logs.
                all.stream()
                    .filter(log -> log.activity() != null)
                    .max(comparing(RunningLog::lastLine))
                    .stream(),
                all.stream()
                    .filter(log -> log.progress() != null)
                    .max(comparing(RunningLog::lastStep))
                    .stream())
            .flatMap(logs -> logs)
            .distinct()
            .toList();
    int others = all.size() <= MAX_SAMPLE ? all.size() : MAX_SAMPLE - preferred.size();
    return Stream.concat(
            preferred.stream(),
            IntStream.range(0, others).mapToObj(index -> all.get(index * all.size() / others)))
        .distinct()
        .limit(MAX_SAMPLE)
        .toList();
  }

  public Instant lastLine() {
    return requireNonNullElse(activity == null ? null : activity.lastLine(), Instant.EPOCH);
  }

  public Instant lastStep() {
    return progress == null ? Instant.EPOCH : progress.changedAt();
  }

  public Instant readAt() {
    return activity == null ? Instant.EPOCH : activity.readAt();
  }

  public boolean isUnreadable() {
    return activity != null && activity.failed();
  }

  public FollowUp read() {
    return new FollowUp.ReadLog(LogRequest.current(pod, container));
  }

  private static Optional<RunningLog> of(PlanContext context, Role role, Replica replica) {
    ObservedPod pod = context.podOf(replica).orElse(null);
    Container main =
        pod == null ? null : pod.state().container(role.template().mainContainer()).orElse(null);
    if (pod == null
        || main == null
        || !main.running()
        || pod.gone()
        || context.attempt().hasEnded(replica)) {
      return Optional.empty();
    }
    LogActivity activity = context.observed().logs().activity().get(pod.uid());
    if (activity == null || activity.run() != pod.runOf(main)) {
      return Optional.of(new RunningLog(pod, main, null, null));
    }
    return Optional.of(
        new RunningLog(pod, main, activity, JobProgress.of(context, pod).orElse(null)));
  }
}
