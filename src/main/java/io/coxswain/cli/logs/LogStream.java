package io.coxswain.cli.logs;

import static java.util.Objects.requireNonNull;

import io.coxswain.kube.client.ApiCall;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One request for a container's log, and the lines that have arrived. It stops reading while they
 * wait to be printed. The event loop adds lines, and the command's thread takes them.
 */
final class LogStream {
  private static final int MAX_BUFFERED_CHARACTERS = 16 * 1024;

  /** Stands for the memory of a line's objects, so that empty lines fill the buffer too. */
  private static final int LINE_OVERHEAD = 40;

  /** A request that has no answer by then no longer holds up others. */
  private static final Duration OPENING = Duration.ofSeconds(2);

  private final Context loop;
  private final Runnable wake;
  private final @Nullable Instant after;
  private final TimedLineDecoder decoder = new TimedLineDecoder(this::add);
  private final Deque<TimedLine> lines = new ArrayDeque<>();
  private @Nullable ApiCall call;
  private int buffered;
  private boolean paused;
  private boolean opened;
  private Instant lastActive = Instant.now();
  private @Nullable ApiResponse response;

  /** Lines up to the time {@code after} are dropped, because an earlier request has had them. */
  LogStream(Context loop, @Nullable Instant after, Runnable wake) {
    this.loop = loop;
    this.after = after;
    this.wake = wake;
  }

  void start(ApiServerConnection server, ApiRequest request) {
    loop.runOnContext(
        unused -> {
          call = server.stream(request, this::receive);
          call.opened().onSuccess(ignored -> markOpened());
          call.response().onSuccess(this::end);
        });
  }

  void cancel() {
    loop.runOnContext(
        unused -> {
          if (call != null && !call.response().isComplete()) {
            call.cancel();
          }
        });
  }

  synchronized @Nullable TimedLine peek() {
    return lines.peek();
  }

  synchronized TimedLine take() {
    TimedLine line = lines.remove();
    buffered -= line.text().length() + LINE_OVERHEAD;
    if (paused && lines.isEmpty()) {
      paused = false;
      lastActive = Instant.now();
      loop.runOnContext(unused -> updatePause());
    }
    return line;
  }

  /** How the request ended, once all its lines have been taken. */
  synchronized Optional<ApiResponse> end() {
    return Optional.ofNullable(lines.isEmpty() ? response : null);
  }

  synchronized boolean isOpening() {
    return !opened && response == null && !isSilentFor(OPENING);
  }

  synchronized boolean isSilentFor(Duration time) {
    return !paused && Instant.now().isAfter(lastActive.plus(time));
  }

  private synchronized void markOpened() {
    opened = true;
    wake.run();
  }

  private synchronized void receive(Buffer chunk) {
    lastActive = Instant.now();
    decoder.accept(chunk.getBytes());
    if (!paused && buffered > MAX_BUFFERED_CHARACTERS) {
      paused = true;
      updatePause();
    }
    wake.run();
  }

  private void updatePause() {
    boolean pause;
    synchronized (this) {
      pause = paused;
    }
    requireNonNull(call).setPaused(pause);
  }

  private void add(TimedLine line) {
    if (after == null || line.time().isAfter(after)) {
      lines.add(line);
      buffered += line.text().length() + LINE_OVERHEAD;
    }
  }

  /**
   * A line that a broken connection cut short is dropped, so that the next request gets it whole.
   */
  private synchronized void end(ApiResponse result) {
    String error = result.ok() ? decoder.end() : "";
    response = error.isEmpty() ? result : ApiResponse.of(502, error);
    wake.run();
  }
}
