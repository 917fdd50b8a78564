package io.coxswain.plan.context;

import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.BadNodes;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.RestartMode;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the next version of a {@link RecoveryStatus}, within one call of {@link
 * PlanContext#update}. It has no queries, so no policy can read a status that is half changed.
 */
public final class RecoveryStatusBuilder {
  private static final int MAX_HISTORY = 10;

  private final RecoveryStatus from;
  private final AttemptStatusBuilder attempt;
  private final List<Restart> history;
  private int retries;
  private int replacements;
  private int containerRestarts;
  private int containerExits;
  private int evictions;
  private int rejections;
  private boolean released;
  private boolean stopped;
  private Map<String, Instant> missingNodes;
  private @Nullable Instant peersStoppedAt;
  private @Nullable ProgressStatus progress;
  private @Nullable RestartMode restartMode;
  private @Nullable BadNodes badNodes;
  private String podAtFault;
  private String result;
  private int resultIndex;
  private String snapshot;

  RecoveryStatusBuilder(RecoveryStatus from) {
    this.from = from;
    attempt = new AttemptStatusBuilder(from.attempt());
    history = new ArrayList<>(from.history());
    retries = from.retries();
    replacements = from.replacements();
    containerRestarts = from.containerRestarts();
    containerExits = from.containerExits();
    evictions = from.evictions();
    rejections = from.rejections();
    released = from.released();
    stopped = from.stopped();
    missingNodes = from.missingNodes();
    peersStoppedAt = from.peersStoppedAt();
    progress = from.progress();
    restartMode = from.restart();
    badNodes = from.badNodes();
    podAtFault = from.podAtFault();
    result = from.result();
    resultIndex = from.resultIndex();
    snapshot = from.snapshot();
  }

  public AttemptStatusBuilder attempt() {
    return attempt;
  }

  public void addRestart(Restart restart) {
    if (restart.isByKubelet()) {
      containerExits++;
    } else {
      replacements++;
      retries += restart.charged() ? 1 : 0;
    }
    history.add(restart);
    if (history.size() > MAX_HISTORY) {
      history.remove(0);
    }
  }

  /**
   * Gives back the retry that the last gang restart cost, and corrects its entry in the history.
   */
  public void refundLastRestart(PodLocation pod, Reason disruption) {
    attempt.recordRefund();
    retries--;
    replaceLastRestart(pod, disruption, false, "");
  }

  /** Gives the last restart another cause, at the same cost. */
  public void correctLastRestart(Reason cause, String error) {
    Restart last = history.get(history.size() - 1);
    replaceLastRestart(new PodLocation(last.pod(), last.node()), cause, last.charged(), error);
  }

  private void replaceLastRestart(PodLocation pod, Reason cause, boolean charged, String error) {
    Restart last = history.remove(history.size() - 1);
    history.add(
        new Restart(
            last.time(),
            pod.name(),
            pod.node(),
            cause.code(),
            cause.message(),
            last.attempt(),
            charged,
            "",
            error,
            last.at(),
            0,
            last.attemptStartTime()));
  }

  public void addContainerRestarts(int count) {
    containerRestarts += count;
  }

  public void addFreeEviction() {
    evictions++;
  }

  public void addFreeRejection() {
    rejections++;
  }

  /** Overrides {@code cleanPodPolicy} for the live pods of a job that is ending. */
  public void setPodCleanup(boolean delete, boolean stop) {
    released = delete;
    stopped = stop;
  }

  public void setPodAtFault(String pod) {
    podAtFault = pod;
  }

  /** The result lasts until the next attempt begins. */
  public void setResult(String text, int replicaIndex) {
    result = text;
    resultIndex = replicaIndex;
  }

  public void setPeersStoppedAt(@Nullable Instant time) {
    peersStoppedAt = time;
  }

  public void setProgress(ProgressStatus next) {
    progress = next;
  }

  public void setRestartMode(RestartMode mode) {
    restartMode = mode;
  }

  public void setBadNodes(BadNodes nodes) {
    badNodes = nodes.equals(BadNodes.NONE) ? null : nodes;
  }

  void setSnapshot(String json) {
    snapshot = json;
  }

  void setMissingNodes(Map<String, Instant> nodes) {
    missingNodes = Map.copyOf(nodes);
  }

  /** The fields that are copied unchanged are set later, by the status phase. */
  RecoveryStatus build() {
    AttemptStatus nextAttempt = attempt.build();
    boolean sameAttempt = nextAttempt.number() == from.attempt().number();
    return new RecoveryStatus(
        from.reason(),
        from.restarts(),
        retries,
        replacements,
        containerRestarts,
        containerExits,
        evictions,
        rejections,
        from.started(),
        released,
        stopped,
        from.service(),
        from.recovery(),
        restartMode,
        nextAttempt,
        List.copyOf(history),
        missingNodes,
        peersStoppedAt,
        from.awaitedNodes(),
        badNodes,
        from.warnings(),
        from.scale(),
        progress,
        from.finishedGeneration(),
        from.suspensions(),
        podAtFault,
        sameAttempt ? result : "",
        sameAttempt ? resultIndex : 0,
        snapshot);
  }
}
