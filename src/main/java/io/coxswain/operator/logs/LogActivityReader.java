package io.coxswain.operator.logs;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.model.ChildKind;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.context.LogRequest;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the timestamp of the last line of pods' logs, at a rate that is limited across all jobs.
 * The operator's event loop owns it.
 */
public final class LogActivityReader {
  private static final Duration READ_INTERVAL = Duration.ofMillis(50);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final OperatorContext operator;
  private Instant nextSlot = Instant.EPOCH;

  /**
   * The result of one read.
   *
   * @param timestamp the time of the last line by the node's clock, or null if there is none
   * @param error why the log could not be read, or empty
   */
  record Sample(Instant readAt, @Nullable Instant timestamp, String error) {}

  public LogActivityReader(OperatorContext operator) {
    this.operator = operator;
  }

  Future<Sample> sample(String namespace, LogRequest log) {
    Instant now = operator.now();
    Instant slot = Collections.max(List.of(now, nextSlot));
    nextSlot = slot.plus(READ_INTERVAL);
    Promise<Sample> sample = Promise.promise();
    operator
        .timers()
        .after(Duration.between(now, slot), () -> read(namespace, log).onComplete(sample));
    return sample.future();
  }

  private Future<Sample> read(String namespace, LogRequest log) {
    Instant readAt = operator.now();
    String path =
        ApiPaths.object(ChildKind.POD.kind(), namespace, log.pod())
            + "/log?tailLines=1&timestamps=true&limitBytes=64&container="
            + ApiPaths.encode(log.container());
    return operator
        .api()
        .send(ApiRequest.get(path).accepting("*/*").withTimeout(TIMEOUT))
        .map(
            response ->
                response.code() == 200
                    ? parse(readAt, response.body().toString())
                    : new Sample(readAt, null, response.message()));
  }

  /**
   * A kubelet that cannot find a log answers with status 200 and a line that has no timestamp. That
   * line can quote the log, so it must not reach the job's status.
   */
  private static Sample parse(Instant readAt, String line) {
    try {
      return new Sample(readAt, line.isEmpty() ? null : Instant.parse(line.split(" ", 2)[0]), "");
    } catch (DateTimeParseException e) {
      return new Sample(readAt, null, "its kubelet cannot find or parse it");
    }
  }
}
