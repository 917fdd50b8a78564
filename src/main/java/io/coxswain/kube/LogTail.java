package io.coxswain.kube;

import io.coxswain.job.ChildKind;
import io.coxswain.job.FailureLog;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;

/** Reads the end of a container's log. */
@FunctionalInterface
public interface LogTail {
  /** A read that takes longer is given up, even if the log is still arriving. */
  Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * The future never fails. A reply of 200 holds at most {@link FailureLog#MAX_BYTES} of the log.
   *
   * @param previous whether to read the run before the container's last restart
   */
  Future<Reply> read(String namespace, String pod, String container, boolean previous);

  /**
   * The API's {@code limitBytes} would cut off the end, where the error is, and a single line can
   * be of any length. So the last lines are streamed, and only their last bytes are kept.
   */
  static LogTail of(ApiServer server, Timers timers) {
    return (namespace, pod, container, previous) -> {
      String path =
          Resources.object(ChildKind.POD.kind(), namespace, pod)
              + "/log?tailLines=%s&previous=%s&container=%s"
                  .formatted(FailureLog.MAX_LINES, previous, Resources.encode(container));
      TailBuffer tail = new TailBuffer(FailureLog.MAX_BYTES);
      ApiServer.Exchange exchange =
          server.stream(Request.get(path).accepting("*/*"), mediaType -> tail::append);
      timers.after(
          TIMEOUT,
          () -> {
            // A finished request's connection may be serving another one by now.
            if (!exchange.reply().isComplete()) {
              exchange.cancel();
            }
          });
      return exchange
          .reply()
          .map(
              reply ->
                  reply.ok() ? new Reply(200, Buffer.buffer(tail.bytes()), Duration.ZERO) : reply);
    };
  }
}
