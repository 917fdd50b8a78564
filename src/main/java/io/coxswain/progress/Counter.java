package io.coxswain.progress;

import io.coxswain.progress.Sample.Kind;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One of the counts in a log, with the evidence for whether it is the training's. */
final class Counter {
  /** Far longer than the pause between two ranks' lines for one step. */
  private static final Duration RANK_LAG = Duration.ofSeconds(1);

  private Sample latest;
  private @Nullable Sample previous;
  private Instant changedAt;
  private Kind kind;
  private boolean lossSinceChange;

  /** How often this count has moved since the reported one last did, and when it began to. */
  private int movesAlone;

  private Instant aloneSince;
  private boolean secondary;
  private boolean wasReported;

  Counter(Instant time, Sample first) {
    latest = first;
    kind = first.kind();
    changedAt = time;
    aloneSince = time;
  }

  /** Returns whether the count has changed. */
  boolean update(Instant time, Sample sample) {
    raiseKind(sample.kind());
    if (sample.showsSameCountAs(latest) || isFromSlowerRank(time, sample)) {
      return false;
    }
    // Hugging Face's bar has no description, but a loss is logged while it advances.
    if (lossSinceChange && kind == Kind.UNNAMED && sample.step() > latest.step()) {
      raiseKind(Kind.WITH_LOSS);
    }
    lossSinceChange = false;
    previous = latest;
    latest = sample;
    changedAt = time;
    return true;
  }

  /** The ranks in one container share its log, so one may print a step that another has passed. */
  private boolean isFromSlowerRank(Instant time, Sample sample) {
    return previous != null
        && sample.showsSameCountAs(previous)
        && sample.started()
        && sample.position().compareTo(latest.position()) < 0
        && !latest.isFinished()
        && Duration.between(changedAt, time).compareTo(RANK_LAG) < 0;
  }

  private void raiseKind(Kind evidence) {
    if (evidence.outranks(kind)) {
      kind = evidence;
    }
  }

  void noteLoss() {
    lossSinceChange = latest.started();
  }

  void noteMoveAlone(Instant time) {
    if (movesAlone == 0) {
      aloneSince = time;
    }
    movesAlone = Math.min(movesAlone, Integer.MAX_VALUE - 1) + 1;
  }

  /** A count that moved between two moves of the reported one runs inside or beside it. */
  void noteReportedCountMoved() {
    secondary |= movesAlone > 0;
    movesAlone = 0;
  }

  void replace(@Nullable Counter reported) {
    // A count that comes back is the main loop, and the other one ran between its rounds.
    if (reported != null && wasReported) {
      reported.secondary = true;
    }
    wasReported = true;
    secondary = false;
    movesAlone = 0;
  }

  Kind kind() {
    return kind;
  }

  boolean isFinished() {
    return latest.isFinished();
  }

  boolean isSecondary() {
    return secondary;
  }

  int movesAlone() {
    return movesAlone;
  }

  Duration timeAlone() {
    return Duration.between(aloneSince, changedAt);
  }
}
