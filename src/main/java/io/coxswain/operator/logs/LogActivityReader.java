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

/** Looks at the ends of pods' logs, at a rate that is bounded over all jobs. */
public final class LogActivityReader {
  private static final Duration SPACING = Duration.ofMillis(50);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final OperatorContext operator;
  private Instant nextSlot = Instant.EPOCH;

  /**
   * One look.
   *
   * @param stamp the time on the last line, by the node's clock
   */
  record Look(Instant taken, @Nullable Instant stamp, String error) {}

  public LogActivityReader(OperatorContext operator) {
    this.operator = operator;
  }

  Future<Look> look(String namespace, LogRequest log) {
    Instant now = operator.now();
    Instant slot = Collections.max(List.of(now, nextSlot));
    nextSlot = slot.plus(SPACING);
    Promise<Look> look = Promise.promise();
    operator
        .timers()
        .after(Duration.between(now, slot), () -> read(namespace, log).onComplete(look));
    return look.future();
  }

  private Future<Look> read(String namespace, LogRequest log) {
    Instant taken = operator.now();
    String path =
        ApiPaths.object(ChildKind.POD.kind(), namespace, log.pod())
            + "/log?tailLines=1&timestamps=true&limitBytes=64&container="
            + ApiPaths.encode(log.container());
    return operator
        .api()
        .send(ApiRequest.get(path).accepting("*/*").within(TIMEOUT))
        .map(
            response ->
                response.code() == 200
                    ? parse(taken, response.body().toString())
                    : new Look(taken, null, response.words()));
  }

  /**
   * A kubelet that cannot find a log says so with status 200, in a line that has no time. That line
   * can quote the log, so it must not reach the job's status.
   */
  private static Look parse(Instant taken, String line) {
    try {
      return new Look(taken, line.isEmpty() ? null : Instant.parse(line.split(" ", 2)[0]), "");
    } catch (DateTimeParseException e) {
      return new Look(taken, null, "its kubelet cannot find or parse it");
    }
  }
}
