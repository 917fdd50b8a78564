package io.coxswain.cli.logs;

import static java.util.Objects.requireNonNull;

import io.coxswain.cli.client.ClusterSession;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.RunStatus;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one container of one pod, run after run. After a broken connection it goes on from the last
 * line that it had. Only the command's thread uses it.
 */
final class ContainerLogReader {
  /** A dead connection looks like a silent program, so a request is renewed after this time. */
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(2);

  /** How long to wait for the last lines of a container that has stopped. */
  private static final Duration LAST_LINES = Duration.ofSeconds(5);

  private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(10);

  /** What all readers of one command share. */
  record Environment(
      ClusterSession session, String namespace, Runnable wake, Consumer<String> notes) {}

  private final Environment environment;
  private final String container;
  private final String prefix;
  private final int lastRun;
  private final @Nullable Integer tail;
  private ObservedPod pod;
  private int run;
  private @Nullable LogStream stream;
  private boolean streamFollows;
  private boolean streamIsPrevious;
  private @Nullable Instant lastLine;
  private Instant notBefore = Instant.MIN;
  private int failures;
  private boolean incomplete;
  private boolean hasRead;
  private boolean watchSawItGo;

  /**
   * Starts at the container's first run in the pod's attempt.
   *
   * @param oneAttempt whether to leave out the later runs of a pod that restarts in place
   * @param tail how many lines to start with, or null for all
   */
  ContainerLogReader(
      Environment environment,
      ObservedPod pod,
      String container,
      String prefix,
      boolean oneAttempt,
      @Nullable Integer tail) {
    this.environment = environment;
    this.pod = pod;
    this.container = container;
    this.prefix = prefix;
    this.tail = tail;
    RunStatus wrapped = wrappedRun().orElse(null);
    this.run = wrapped == null ? 0 : wrapped.number();
    this.lastRun = wrapped != null && oneAttempt ? run : Integer.MAX_VALUE;
    if (tail != null && wrapped == null) {
      run = status().map(Container::restarts).orElse(0);
    }
  }

  String prefix() {
    return prefix;
  }

  ObservedPod pod() {
    return pod;
  }

  /** Takes the pod as the watch shows it, or null if it has gone. */
  void update(@Nullable ObservedPod latest) {
    watchSawItGo = latest == null;
    pod = latest == null || pod.gone() ? pod.asGone() : latest;
  }

  /** Whether the reader can be forgotten. While the watch shows the pod, it would be read anew. */
  boolean isFinished() {
    return watchSawItGo && stream == null;
  }

  /** Whether some of the log could not be read. */
  boolean isIncomplete() {
    return incomplete;
  }

  boolean isOpening() {
    return stream != null && stream.isOpening();
  }

  /** Whether more lines are to come without any change of the pod. */
  boolean hasMore() {
    return stream != null || nextRun().isPresent();
  }

  @Nullable TimedLine peek() {
    return stream == null ? null : stream.peek();
  }

  TimedLine take() {
    TimedLine line = requireNonNull(stream).take();
    // Standard output and standard error are stamped apart, so times can step back a little.
    lastLine = lastLine == null || line.time().isAfter(lastLine) ? line.time() : lastLine;
    failures = 0;
    return line;
  }

  /** Deals with the end of the present request, or ends it if it should no longer follow. */
  void check(boolean follow) {
    if (stream == null) {
      return;
    }
    ApiResponse end = stream.end().orElse(null);
    if (end != null) {
      stream = null;
      ended(end, follow);
    } else if (streamFollows && (pod.gone() || !follow)) {
      // The kubelet ends the stream of a container that has stopped, unless its node is lost. The
      // pod may be gone by the time of another request.
      boolean stillRuns = !pod.isDeleting() && status().filter(Container::running).isPresent();
      if (stillRuns || stream.isSilentFor(LAST_LINES)) {
        stream.cancel();
      }
    }
  }

  /** Sends the next request if one is due, and returns whether it did. */
  boolean open(boolean follow) {
    RunStatus next =
        stream == null && Instant.now().isAfter(notBefore) ? nextRun().orElse(null) : null;
    if (next == null) {
      return false;
    }
    run = next.number();
    streamIsPrevious = next.isPrevious();
    streamFollows = follow && !next.hasEnded();
    ClusterSession session = environment.session();
    stream = new LogStream(session.loop(), lastLine, environment.wake());
    stream.start(
        session.server(), ApiRequest.get(path()).accepting("*/*").withTimeout(IDLE_TIMEOUT));
    return true;
  }

  /** Whether the pod went with a log of which nothing was read. */
  boolean missedAll() {
    return !hasRead && lastLine == null && pod.hasRun();
  }

  private void ended(ApiResponse response, boolean follow) {
    if (response.code() == 403 || response.code() == 401) {
      throw new StartupException("cannot read the pods' logs: " + response.message());
    }
    hasRead |= response.ok();
    if (response.notFound()
        && response.isStatus()
        && response.json().at("/details/kind").asString("").equals("pods")) {
      pod = pod.asGone();
    } else if (response.ok() && streamFollows) {
      // A kubelet also ends the stream of a container that runs on, so the status must confirm it.
      notBefore = follow ? Instant.now().plusSeconds(1) : Instant.MIN;
    } else if (response.ok() || (streamIsPrevious && response.code() == 400)) {
      // A kubelet answers 400 if it has removed the container of an earlier run.
      run++;
    } else if (response.wasSent()) {
      failed(response, follow);
    }
  }

  private void failed(ApiResponse response, boolean follow) {
    failures++;
    boolean retries = failures < 2 || (follow && streamFollows);
    boolean wasIdle = streamFollows && response.code() == ApiResponse.NO_ANSWER;
    if (failures == 2 && !wasIdle) {
      environment
          .notes()
          .accept(
              "cannot read the log of %s%s: %s"
                  .formatted(prefix, retries ? " yet" : "", response.message()));
    }
    if (retries) {
      notBefore = Instant.now().plus(Durations.backOff(failures, MAX_RETRY_DELAY));
    } else {
      incomplete = true;
      failures = 0;
      run++;
    }
  }

  /** A kubelet keeps the logs of a container's last two runs. */
  private Optional<RunStatus> nextRun() {
    return status()
        .filter(unused -> !pod.gone())
        .map(status -> new RunStatus(status, Math.max(run, status.restarts() - 1)))
        .filter(next -> next.number() <= lastRun && next.hasStarted());
  }

  /** The container's status as its kubelet reports it, across the attempts of its pod. */
  private Optional<Container> status() {
    return wrappedRun()
        .map(RunStatus::container)
        .or(
            () ->
                pod.state().allContainers().stream()
                    .filter(each -> each.name().equals(container))
                    .findFirst());
  }

  private Optional<RunStatus> wrappedRun() {
    return Optional.ofNullable(pod.wrapper()).flatMap(wrapper -> wrapper.runOf(container));
  }

  private String path() {
    String start =
        lastLine != null
            ? "&sinceTime=" + lastLine.truncatedTo(ChronoUnit.SECONDS)
            : tail == null || hasRead ? "" : "&tailLines=" + tail;
    return ApiPaths.object(ApiPaths.POD, environment.namespace(), pod.name())
        + "/log?timestamps=true&container=%s&previous=%s&follow=%s%s"
            .formatted(ApiPaths.encode(container), streamIsPrevious, streamFollows, start);
  }
}
