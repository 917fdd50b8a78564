package io.coxswain.kube.client;

import io.coxswain.kube.Timers;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.FailureLog;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;

/** Reads the end of a container's log. */
@FunctionalInterface
public interface PodLogTail {
  /** A read that takes longer is given up, even if the log is still arriving. */
  Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * The future never fails. A reply of 200 holds at most {@link FailureLog#MAX_BYTES} of the log.
   *
   * @param previous whether to read the run before the container's last restart
   */
  Future<ApiResponse> read(String namespace, String pod, String container, boolean previous);

  /**
   * The API's {@code limitBytes} would cut off the end, where the error is, and a single line can
   * be of any length. So the last lines are streamed, and only their last bytes are kept.
   */
  static PodLogTail of(ApiServerConnection server, Timers timers) {
    return (namespace, pod, container, previous) -> {
      String path =
          ApiPaths.object(ChildKind.POD.kind(), namespace, pod)
              + "/log?tailLines=%s&previous=%s&container=%s"
                  .formatted(FailureLog.MAX_LINES, previous, ApiPaths.encode(container));
      TailBuffer tail = new TailBuffer(FailureLog.MAX_BYTES);
      ApiServerConnection.Exchange exchange =
          server.stream(ApiRequest.get(path).accepting("*/*"), tail::append);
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
              response ->
                  response.ok()
                      ? new ApiResponse(200, Buffer.buffer(tail.bytes()), Duration.ZERO)
                      : response);
    };
  }
}
