package io.coxswain.plan.context;

import io.coxswain.model.Job;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.plan.Plan;
import io.coxswain.plan.failure.LostNodePolicy;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.plan.recovery.LateReplicas;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.plan.status.StatusBuilder;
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
public final class PlanContext {
  private static final int NODES_LISTED = 10;

  private final Job job;
  private final ObservedState observed;
  private final Instant now;
  private final RecoveryStatusBuilder journal;
  private final ChildIndex children;
  private final List<String> presumedGone = new ArrayList<>();
  private final List<ChildAction> actions = new ArrayList<>();
  private final List<KubernetesEvent> notices = new ArrayList<>();
  private final List<Plan.LogRequest> logsToRead = new ArrayList<>();
  private final Map<Obstacle, String> obstacles = new EnumMap<>(Obstacle.class);
  private final Set<String> adopted = new HashSet<>();
  private final Set<String> awaitedNodes = new TreeSet<>();
  private @Nullable LateReplicas late;
  private boolean presumesNoOtherPods;
  private @Nullable Instant wakeAt;

  private PlanContext(Job job, ObservedState observed, Instant now) {
    this.observed = observed;
    this.now = now;
    this.journal = new RecoveryStatusBuilder(job.status().recovery());
    this.children = new ChildIndex(job.id(), observed.children(), journal);
    this.job = job.withRecoveryOf(children.podsAndOrphans());
  }

  public static PlanContext begin(Job job, ObservedState observed, Instant now) {
    PlanContext context = new PlanContext(job, observed, now.truncatedTo(ChronoUnit.MILLIS));
    context.children.currentPods().forEach(pod -> context.journal.noteLaunched(pod, context.now));
    if (job.isValid() && context.journal.ran().covers(job.workload())) {
      context.journal.noteUnderWay();
    }
    LostNodePolicy.noteMissing(context);
    return context;
  }

  public Job job() {
    return job;
  }

  public ObservedState observed() {
    return observed;
  }

  public Instant now() {
    return now;
  }

  public RecoveryStatusBuilder journal() {
    return journal;
  }

  public ChildIndex children() {
    return children;
  }

  public LateReplicas late() {
    if (late == null) {
      late = LateReplicas.of(this);
    }
    return late;
  }

  public boolean hasHadPods() {
    return journal.hasStarted() || journal.attempt() > 0 || !journal.launched().isEmpty();
  }

  /** When the job's clock started. It is stopped while the job is suspended, and then reset. */
  public Optional<Instant> startTime() {
    return job.status().state() == JobState.SUSPENDED
        ? Optional.empty()
        : Optional.ofNullable(job.status().startTime());
  }

  /** Whether a time has come. If not, the job will be planned again when it does. */
  public boolean reached(Instant time) {
    if (!now.isBefore(time)) {
      return true;
    }
    if (wakeAt == null || time.isBefore(wakeAt)) {
      wakeAt = time;
    }
    return false;
  }

  public void act(ChildAction action) {
    actions.add(action);
  }

  public void actOnce(ChildAction.Adopt adoption) {
    if (adopted.add(adoption.uid())) {
      actions.add(adoption);
    }
  }

  public void tell(KubernetesEvent event) {
    notices.add(event);
  }

  public void read(Plan.LogRequest log) {
    logsToRead.add(log);
  }

  public void presumeGone(String pod) {
    presumedGone.add(pod);
  }

  public void presumeNoOtherPods() {
    presumesNoOtherPods = true;
  }

  /** Notes what holds the job up. Of several obstacles of one sort, the first is reported. */
  public void blockedBy(Obstacle obstacle, Supplier<String> message) {
    obstacles.computeIfAbsent(obstacle, unused -> message.get());
  }

  /** Notes a lost node that only a person can release the job from. */
  public void awaitNode(String node) {
    awaitedNodes.add(node);
  }

  public List<String> awaitedNodes() {
    return awaitedNodes.stream().limit(NODES_LISTED).toList();
  }

  public boolean isBlockedByWorseThan(Obstacle obstacle) {
    return obstacles.keySet().stream().anyMatch(other -> other.compareTo(obstacle) < 0);
  }

  public Optional<String> worstObstacle() {
    return obstacles.values().stream().findFirst();
  }

  public Plan conclude(JobState state, String cause) {
    JobStatus status = StatusBuilder.status(this, state, cause);
    notices.addAll(StatusBuilder.notices(job, status));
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
