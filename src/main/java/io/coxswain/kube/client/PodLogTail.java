package io.coxswain.kube.client;

import io.coxswain.kube.Timers;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;

/** Reads the end of a container's log. */
@FunctionalInterface
public interface PodLogTail {
  /** A read that takes longer is given up, even if the log is still arriving. */
  Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * The future never fails. The body of a 200 response is the end of the log.
   *
   * @param previous whether to read the run before the container's last restart
   */
  Future<ApiResponse> read(String namespace, String pod, String container, boolean previous);

  /**
   * Returns a reader of the last {@code maxLines} lines, cut to their last {@code maxBytes} bytes.
   * The API's {@code limitBytes} would cut off the end, where the error is, and one line can be of
   * any length. So the lines are streamed, and only their last bytes are kept.
   */
  static PodLogTail of(ApiServerConnection server, Timers timers, int maxLines, int maxBytes) {
    return (namespace, pod, container, previous) -> {
      String path =
          ApiPaths.object(ApiPaths.POD, namespace, pod)
              + "/log?tailLines=%s&previous=%s&container=%s"
                  .formatted(maxLines, previous, ApiPaths.encode(container));
      TailBuffer tail = new TailBuffer(maxBytes);
      ApiCall call = server.stream(ApiRequest.get(path).accepting("*/*"), tail::append);
      timers.after(
          TIMEOUT,
          () -> {
            // A finished request's connection may be serving another one by now.
            if (!call.response().isComplete()) {
              call.cancel();
            }
          });
      return call.response()
          .map(
              response ->
                  response.ok()
                      ? new ApiResponse(200, Buffer.buffer(tail.bytes()), Duration.ZERO)
                      : response);
    };
  }
}
