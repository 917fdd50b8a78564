package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Notice;
import io.coxswain.job.State;
import io.coxswain.job.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of the planner over one job: what its policies read, and the plan that they add to. */
final class Pass {
  private static final int NODES_LISTED = 10;

  private final Job job;
  private final Observed seen;
  private final Instant now;
  private final Journal journal;
  private final Children children;
  private final List<String> presumedGone = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Notice> notices = new ArrayList<>();
  private final List<Plan.LogRequest> logsToRead = new ArrayList<>();
  private final Map<Obstacle, String> obstacles = new EnumMap<>(Obstacle.class);
  private final Set<String> adopted = new HashSet<>();
  private final Set<String> awaitedNodes = new TreeSet<>();
  private @Nullable LateReplicas late;
  private boolean presumesNoOtherPods;
  private @Nullable Instant wakeAt;

  private Pass(Job job, Observed seen, Instant now) {
    this.seen = seen;
    this.now = now;
    this.journal = new Journal(job.status().ledger());
    this.children = new Children(job.id(), seen.children(), journal);
    this.job = job.withRecoveryOf(children.podsAndOrphans());
  }

  static Pass begin(Job job, Observed seen, Instant now) {
    Pass pass = new Pass(job, seen, now.truncatedTo(ChronoUnit.MILLIS));
    pass.children.currentPods().forEach(pod -> pass.journal.noteLaunched(pod, pass.now));
    if (job.isValid() && pass.journal.ran().covers(job.workload())) {
      pass.journal.noteUnderWay();
    }
    LostNodes.noteMissing(pass);
    return pass;
  }

  Job job() {
    return job;
  }

  Observed seen() {
    return seen;
  }

  Instant now() {
    return now;
  }

  Journal journal() {
    return journal;
  }

  Children children() {
    return children;
  }

  LateReplicas late() {
    if (late == null) {
      late = LateReplicas.of(this);
    }
    return late;
  }

  boolean hasHadPods() {
    return journal.hasStarted() || journal.attempt() > 0 || !journal.launched().isEmpty();
  }

  /** When the job's clock started. It is stopped while the job is suspended, and then reset. */
  Optional<Instant> startTime() {
    return job.status().state() == State.SUSPENDED
        ? Optional.empty()
        : Optional.ofNullable(job.status().startTime());
  }

  /** Whether a time has come. If not, the job will be planned again when it does. */
  boolean reached(Instant time) {
    if (!now.isBefore(time)) {
      return true;
    }
    if (wakeAt == null || time.isBefore(wakeAt)) {
      wakeAt = time;
    }
    return false;
  }

  void act(Action action) {
    actions.add(action);
  }

  void actOnce(Action.Adopt adoption) {
    if (adopted.add(adoption.uid())) {
      actions.add(adoption);
    }
  }

  void tell(Notice notice) {
    notices.add(notice);
  }

  void read(Plan.LogRequest log) {
    logsToRead.add(log);
  }

  void presumeGone(String pod) {
    presumedGone.add(pod);
  }

  void presumeNoOtherPods() {
    presumesNoOtherPods = true;
  }

  /** Notes what holds the job up. Of several obstacles of one sort, the first is reported. */
  void blockedBy(Obstacle obstacle, Supplier<String> message) {
    obstacles.computeIfAbsent(obstacle, unused -> message.get());
  }

  /** Notes a lost node that only a person can release the job from. */
  void awaitNode(String node) {
    awaitedNodes.add(node);
  }

  List<String> awaitedNodes() {
    return awaitedNodes.stream().limit(NODES_LISTED).toList();
  }

  boolean isBlockedByWorseThan(Obstacle obstacle) {
    return obstacles.keySet().stream().anyMatch(other -> other.compareTo(obstacle) < 0);
  }

  Optional<String> worstObstacle() {
    return obstacles.values().stream().findFirst();
  }

  Plan conclude(State state, String cause) {
    Status status = Report.status(this, state, cause);
    notices.addAll(Report.notices(job, status));
    boolean decisive = journal.hasVerdict() || state != job.status().state();
    return new Plan(
        status,
        decisive,
        List.copyOf(presumedGone),
        presumesNoOtherPods,
        List.copyOf(actions),
        List.copyOf(notices),
        List.copyOf(logsToRead),
        wakeAt);
  }
}
