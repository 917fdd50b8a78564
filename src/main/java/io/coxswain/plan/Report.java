package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Labels;
import io.coxswain.job.Notice;
import io.coxswain.job.Pod;
import io.coxswain.job.Role;
import io.coxswain.job.Scale;
import io.coxswain.job.Setting;
import io.coxswain.job.State;
import io.coxswain.job.Status;
import io.coxswain.job.Status.Counts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The status that a pass ends with, and the events that its changes call for. */
final class Report {
  private static final int WARNINGS_KEPT = 10;

  private Report() {}

  static Status status(Pass pass, State state, String cause) {
    Job job = pass.job();
    Journal journal = pass.journal();
    Instant now = pass.now().truncatedTo(ChronoUnit.SECONDS);
    if (state == State.RUNNING || (job.isValid() && journal.launched().covers(job.workload()))) {
      journal.noteStarted();
    }
    Instant startTime = startTime(pass, state, now);
    String service =
        startTime == null
            ? job.status().ledger().service()
            : Setting.spell(job.setting(Setting.SERVICE));
    List<String> warnings =
        job.spec().warnings().stream().map(Notice::message).limit(WARNINGS_KEPT).toList();
    Status status =
        new Status(
            Conditions.of(
                job, state, state == State.RESTARTING && Progress.trainsOn(pass), cause, now),
            counts(pass, state),
            startTime,
            state.isFinal() ? now : null,
            job.status().lastReconcileTime(),
            journal.toLedger(
                RetryBudget.ofLivePods(pass),
                service,
                startTime == null ? job.status().ledger().recovery() : job.spec().recovery(),
                state.isFinal() ? List.of() : pass.awaitedNodes(),
                warnings,
                scale(job, state)),
            Map.of());
    return status.withOwn(
        job.workload().traits().ownStatus().of(job, status, pass.children().livePods()));
  }

  /** What a job had grown into goes to others while it is suspended, so it resumes at its least. */
  private static @Nullable Scale scale(Job job, State state) {
    Scale scale = job.status().ledger().scale();
    return scale != null && state == State.SUSPENDED ? scale.withdrawn() : scale;
  }

  /** Events follow from what is stored, so none is repeated by a later pass or another process. */
  static List<Notice> notices(Job job, Status status) {
    List<Notice> notices = new ArrayList<>();
    for (Notice warning : job.spec().warnings()) {
      if (status.ledger().warnings().contains(warning.message())
          && !job.status().ledger().warnings().contains(warning.message())) {
        notices.add(warning);
      }
    }
    String kind = job.id().kind().name();
    State before = job.status().state();
    State after = status.state();
    if (before == State.SUSPENDED && after != State.SUSPENDED) {
      notices.add(Notice.normal(kind + "Resumed", "The job was resumed"));
    }
    if (before != after && (after.isFinal() || after == State.SUSPENDED)) {
      notices.add(new Notice(after == State.FAILED, kind + after.condition(), status.cause()));
    } else if (!job.isValid() && !status.cause().equals(job.status().cause())) {
      notices.add(Notice.warning("InvalidSpec", status.cause()));
    }
    return notices;
  }

  private static @Nullable Instant startTime(Pass pass, State state, Instant now) {
    if (state == State.SUSPENDED) {
      return pass.job().status().startTime();
    }
    boolean admitted =
        !pass.journal().launched().isEmpty() || (!state.isFinal() && PodGroups.admits(pass));
    return pass.startTime().orElse(admitted ? now : null);
  }

  private static Map<String, Counts> counts(Pass pass, State state) {
    Journal journal = pass.journal();
    Map<String, Integer> active = new HashMap<>();
    for (Pod pod : pass.children().pods()) {
      // A retired pod holds its resources until it is gone, and Kueue waits for that.
      if (Progress.isRunning(pod)
          && (journal.isRetired(pod) || !journal.hasEnded(pod.replica()))
          && !isPastGracePeriod(pass, pod)) {
        active.merge(pod.replica().role(), 1, Integer::sum);
      }
    }
    Map<String, Counts> counts = new TreeMap<>();
    for (Role role : pass.job().workload().roles()) {
      int running = active.getOrDefault(role.key(), 0);
      int succeeded = journal.succeeded().count(role);
      int failed = journal.failed().count(role);
      String selector = pass.job().spec().scalable() ? Labels.selector(pass.job().id(), role) : "";
      counts.put(
          role.name(),
          new Counts(state == State.SUCCEEDED ? 0 : running, succeeded, failed, selector, null));
    }
    return counts;
  }

  /** The kubelet of a dead node never confirms that a pod has stopped. */
  private static boolean isPastGracePeriod(Pass pass, Pod pod) {
    return pod.deletion() != null && pass.reached(pod.deletion().deadline());
  }
}
