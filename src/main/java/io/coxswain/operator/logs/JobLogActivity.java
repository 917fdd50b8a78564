package io.coxswain.operator.logs;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.operator.logs.LogActivityReader.Sample;
import io.coxswain.plan.context.LogRequest;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks when each pod of one job last wrote to its log, for stall detection. Reads run in the
 * background, and wake the job when they end. The operator's event loop owns it.
 */
public final class JobLogActivity {
  private final LogActivityReader reader;
  private final String namespace;
  private final Runnable wake;
  private final Map<String, LogActivity> activityByUid = new HashMap<>();
  private final Map<String, Sample> lastGoodSamples = new HashMap<>();
  private final Set<String> inProgress = new HashSet<>();

  public JobLogActivity(LogActivityReader reader, String namespace, Runnable wake) {
    this.reader = reader;
    this.namespace = namespace;
    this.wake = wake;
  }

  /**
   * Returns what is known by pod UID, and forgets the pods that are no longer among the children.
   */
  public Map<String, LogActivity> of(List<ChildResource> children) {
    if (!activityByUid.isEmpty()) {
      Set<String> uids = children.stream().map(ChildResource::uid).collect(toSet());
      activityByUid.keySet().retainAll(uids);
      lastGoodSamples.keySet().retainAll(uids);
    }
    return Map.copyOf(activityByUid);
  }

  public void read(List<LogRequest> requests) {
    for (LogRequest log : requests) {
      if (inProgress.add(log.uid())) {
        reader
            .sample(namespace, log)
            .onSuccess(
                sample -> {
                  inProgress.remove(log.uid());
                  activityByUid.put(
                      log.uid(),
                      new LogActivity(
                          sample.readAt(), lastLine(log.uid(), sample), sample.error()));
                  wake.run();
                });
      }
    }
  }

  /**
   * Estimates when a pod last wrote a line. If the log differs from the previous sample, it has
   * grown since then, whatever the node's clock says and even if rotation has just left it empty.
   */
  private @Nullable Instant lastLine(String uid, Sample sample) {
    LogActivity known = activityByUid.get(uid);
    Sample before = sample.error().isEmpty() ? lastGoodSamples.put(uid, sample) : null;
    if (!sample.error().isEmpty()
        || (before != null && Objects.equals(before.timestamp(), sample.timestamp()))) {
      return known == null ? null : known.lastLine();
    }
    if (sample.timestamp() == null) {
      return before == null ? null : sample.readAt();
    }
    Instant timestamp = Collections.min(List.of(sample.timestamp(), sample.readAt()));
    return before == null ? timestamp : Collections.max(List.of(timestamp, before.readAt()));
  }
}
