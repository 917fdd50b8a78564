package io.coxswain.view;

import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RunPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.model.status.SuspensionRecord;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Renders a job as the JSON that the HTTP API, the event bus and the command line show.
 *
 * <p>Each field is copied by name, so nothing from a pod template, such as an environment variable
 * or a reference to a Secret, can leak. Fields may be added but never removed. A field without a
 * value is null.
 */
public final class JobView {
  private JobView() {}

  /** Renders a job for a list. The size of the result does not grow with the number of replicas. */
  public static ObjectNode summary(Job job) {
    JobStatus status = job.status();
    ObjectNode view =
        Json.object()
            .put("namespace", job.id().namespace())
            .put("kind", job.id().kind().name())
            .put("name", job.id().name())
            .put("uid", job.id().uid())
            .put("state", displayName(status.state()))
            .put("reason", reason(status.recovery().reason()))
            .put("cause", status.cause())
            .put("creationTime", time(job.created()))
            .put("startTime", time(status.startTime()))
            .put("completionTime", time(status.finishedAt().orElse(null)))
            .put("deleting", job.deleting())
            .put("restartCount", status.recovery().restarts());
    Collection<JobStatus.Counts> roles = status.replicaStatuses().values();
    view.putObject("replicaCounts")
        .put("desired", job.workload().size())
        .put("active", roles.stream().mapToInt(JobStatus.Counts::active).sum())
        .put("succeeded", roles.stream().mapToInt(JobStatus.Counts::succeeded).sum())
        .put("failed", roles.stream().mapToInt(JobStatus.Counts::failed).sum());
    view.set("progress", ProgressView.of(status));
    new TreeMap<>(job.labels()).forEach(view.putObject("labels")::put);
    view.put("result", emptyToNull(LogSanitizer.printable(status.recovery().result())));
    return view;
  }

  /**
   * Renders the summary together with the job's replicas, history and settings.
   *
   * @param children anything that is not a pod of this job is ignored
   */
  public static ObjectNode detail(
      Job job,
      List<? extends ChildResource> children,
      RetentionPolicy retention,
      FailureLogView logs) {
    RecoveryStatus recovery = job.status().recovery();
    ObjectNode view =
        summary(job)
            .put("attempt", recovery.attempt().number())
            .put("attemptStartTime", time(recovery.attempt().startTime()))
            .put("podAtFault", emptyToNull(podAtFault(job.status())))
            .put("retries", recovery.retries())
            .put("containerRestarts", Math.max(0, recovery.restarts() - recovery.replacements()))
            .put("deleteTime", time(retention.expiryOf(job).orElse(null)))
            .putNull("deletionTime")
            .put("countsTowardsLimit", retention.counts(job));
    view.set("replicas", ReplicaView.all(job, children, logs.permitted()));
    view.set("failureLogs", logs.toJson());
    view.set("conditions", array(job.status().conditions(), JobView::condition));
    view.set("restarts", array(recovery.history(), JobView::restart));
    view.set("suspensions", array(recovery.suspensions(), JobView::suspension));
    view.set("resizes", array(recovery.scaleOrUnset().history(), JobView::resize));
    view.set("settings", array(Setting.ALL, setting -> setting(job.spec().settings(), setting)));
    view.set("recovery", recovery(job));
    view.set("runPolicy", runPolicy(job.runPolicy()));
    recovery.warnings().forEach(view.putArray("warnings")::add);
    return view;
  }

  /** Capitalizes the name of a constant: {@code PENDING} becomes {@code Pending}. */
  public static String displayName(Enum<?> state) {
    return state.name().charAt(0) + state.name().substring(1).toLowerCase(Locale.ROOT);
  }

  private static ObjectNode condition(JobCondition condition) {
    return Json.object()
        .put("type", condition.type())
        .put("status", condition.status())
        .put("reason", condition.reason())
        .put("message", condition.message())
        .put("lastTransitionTime", time(condition.lastTransitionTime()));
  }

  private static ObjectNode restart(RecoveryStatus.Restart restart) {
    TrainingStep at = restart.at();
    return Json.object()
        .put("time", time(restart.time()))
        .put("attempt", restart.attempt())
        .put("attemptStartTime", time(restart.attemptStartTime()))
        .put("pod", emptyToNull(restart.pod()))
        .put("node", emptyToNull(restart.node()))
        .put("reason", reason(restart.reason()))
        .put("cause", restart.cause())
        .put("charged", restart.charged())
        .put("container", emptyToNull(restart.container()))
        .put("error", emptyToNull(restart.error()))
        .put("step", at == null ? null : Long.valueOf(at.step()))
        .put("epoch", at == null ? null : at.epoch())
        .put("repeats", restart.repeats());
  }

  /** The pod behind the failure that ended the job, is being held, or is being recovered from. */
  private static String podAtFault(JobStatus status) {
    RecoveryStatus recovery = status.recovery();
    AttemptStatus.HeldFailure held = recovery.attempt().held();
    List<RecoveryStatus.Restart> restarts = recovery.history();
    if (status.state().isFinal()) {
      return recovery.podAtFault();
    }
    if (held != null) {
      return held.pod();
    }
    return status.state() == JobState.RESTARTING && !restarts.isEmpty()
        ? restarts.get(restarts.size() - 1).pod()
        : "";
  }

  private static ObjectNode suspension(SuspensionRecord suspension) {
    return Json.object()
        .put("time", time(suspension.time()))
        .put("resumeTime", time(suspension.resumeTime()))
        .put("attempt", suspension.attempt())
        .put("attemptStartTime", time(suspension.attemptStartTime()));
  }

  private static ObjectNode resize(ScaleStatus.Change change) {
    return Json.object()
        .put("time", time(change.time()))
        .put("from", change.from())
        .put("to", change.to())
        .put("cause", change.reason());
  }

  private static ObjectNode setting(Settings settings, Setting<?> setting) {
    return Json.object()
        .put("name", setting.name())
        .put("value", settings.text(setting))
        .put("origin", Setting.spell(settings.origin(setting)));
  }

  private static ObjectNode recovery(Job job) {
    RecoveryPolicy policy = job.spec().recovery();
    ObjectNode view = Json.object().put("description", job.describeRecovery());
    job.workload().roles().stream()
        .filter(role -> policy.gang().contains(role.key()))
        .map(Role::name)
        .forEach(view.putArray("gang")::add);
    RecoveryStatus recovery = job.status().recovery();
    view.put("inPlace", job.isGang() && job.restartMode(recovery).isInPlace());
    recovery.avoidedNodes().forEach(view.putArray("avoidedNodes")::add);
    return view;
  }

  private static ObjectNode runPolicy(RunPolicy policy) {
    boolean stops = policy.cleanPodPolicy() == CleanPodPolicy.STOP;
    return Json.object()
        .put("cleanPodPolicy", displayName(stops ? CleanPodPolicy.NONE : policy.cleanPodPolicy()))
        .put("stopsPods", stops)
        .put("ttlSecondsAfterFinished", seconds(policy.ttl()))
        .put("activeDeadlineSeconds", seconds(policy.deadline()))
        .put("backoffLimit", policy.backoffLimit())
        .put("suspend", policy.suspend())
        .put("managedElsewhere", policy.managedElsewhere());
  }

  private static <T> ArrayNode array(List<T> items, Function<T, ObjectNode> view) {
    return Json.MAPPER.createArrayNode().addAll(items.stream().map(view).toList());
  }

  static @Nullable String reason(@Nullable ReasonCode code) {
    return code == null ? null : code.toString();
  }

  private static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : time.toString();
  }

  private static @Nullable Long seconds(@Nullable Duration duration) {
    return duration == null ? null : duration.toSeconds();
  }

  static @Nullable String emptyToNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
