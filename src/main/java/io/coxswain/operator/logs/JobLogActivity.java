package io.coxswain.operator.logs;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.operator.logs.LogActivityReader.Look;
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

/** What is known of one job's logs. Reads go on beside its passes, and wake it when they end. */
public final class JobLogActivity {
  private final LogActivityReader reader;
  private final String namespace;
  private final Runnable wake;
  private final Map<String, LogActivity> readings = new HashMap<>();
  private final Map<String, Look> lastGood = new HashMap<>();
  private final Set<String> underWay = new HashSet<>();

  public JobLogActivity(LogActivityReader reader, String namespace, Runnable wake) {
    this.reader = reader;
    this.namespace = namespace;
    this.wake = wake;
  }

  /** By the UID of the pod. */
  public Map<String, LogActivity> of(List<ChildResource> children) {
    if (!readings.isEmpty()) {
      Set<String> uids = children.stream().map(ChildResource::uid).collect(toSet());
      readings.keySet().retainAll(uids);
      lastGood.keySet().retainAll(uids);
    }
    return Map.copyOf(readings);
  }

  public void read(List<LogRequest> requests) {
    for (LogRequest log : requests) {
      if (underWay.add(log.uid())) {
        reader
            .look(namespace, log)
            .onSuccess(
                look -> {
                  underWay.remove(log.uid());
                  readings.put(
                      log.uid(),
                      new LogActivity(look.taken(), lastLine(log.uid(), look), look.error()));
                  wake.run();
                });
      }
    }
  }

  /**
   * A log that differs from the last look has grown since, whatever the node's clock says, and even
   * if rotation has just left it empty.
   */
  private @Nullable Instant lastLine(String uid, Look look) {
    LogActivity known = readings.get(uid);
    Look before = look.error().isEmpty() ? lastGood.put(uid, look) : null;
    if (!look.error().isEmpty()
        || (before != null && Objects.equals(before.stamp(), look.stamp()))) {
      return known == null ? null : known.lastLine();
    }
    if (look.stamp() == null) {
      return before == null ? null : look.taken();
    }
    Instant stamp = Collections.min(List.of(look.stamp(), look.taken()));
    return before == null ? stamp : Collections.max(List.of(stamp, before.taken()));
  }
}
