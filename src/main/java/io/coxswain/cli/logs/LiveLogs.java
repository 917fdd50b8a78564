package io.coxswain.cli.logs;

import io.coxswain.cli.client.JobLookup;
import io.coxswain.cli.client.WatchedJobs;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints the logs of a job's pods in the order of their times. When following, it picks up each new
 * pod and each new run until the job ends. Only the command's thread uses it.
 */
final class LiveLogs {
  /** Each log takes a connection to the API server. */
  static final int MAX_REPLICAS = 2_000;

  private static final int MAX_OPENING = 32;
  private static final int MAX_LINES_PER_TURN = 10_000;
  private static final Duration TICK = Duration.ofMillis(250);

  private record Head(Instant time, ContainerLogReader reader) {}

  private final WatchedJobs watched;
  private final ContainerLogReader.Environment environment;
  private final LogSelection selection;
  private final LogPrinter printer;
  private final int firstAttempt;

  /** By the pod's UID and the container's name. */
  private final Map<String, ContainerLogReader> readers = new LinkedHashMap<>();

  private final Set<String> replicasRead = new HashSet<>();
  private Job job;
  private boolean following;
  private boolean complete = true;
  private int shownAttempt;

  LiveLogs(
      JobLookup lookup,
      Job job,
      LogSelection selection,
      LogPrinter printer,
      Consumer<String> notes) {
    this.watched = lookup.watched();
    this.environment =
        new ContainerLogReader.Environment(
            lookup.session(), job.id().namespace(), watched::wake, notes);
    this.job = job;
    this.selection = selection;
    this.printer = printer;
    this.firstAttempt = attemptOf(job);
    this.shownAttempt = firstAttempt;
  }

  static int attemptOf(Job job) {
    return job.status().recovery().attempt().number();
  }

  /** Returns whether every log could be read. */
  boolean print(boolean follow) throws InterruptedException {
    following = follow;
    long seen = watched.version();
    update(selection.tail());
    while (printer.flush()) {
      if (following && watched.version() != seen) {
        seen = watched.version();
        update(null);
      }
      advanceReaders();
      if (!following && readers.values().stream().noneMatch(ContainerLogReader::hasMore)) {
        break;
      }
      if (!printInOrder()) {
        watched.awaitChange(TICK);
      }
    }
    return complete;
  }

  /** The replicas of which a pod's log was asked for. */
  Set<String> replicasRead() {
    return replicasRead;
  }

  private void update(@Nullable Integer tail) throws InterruptedException {
    Optional<Job> latest = watched.find(job.id());
    job = latest.orElse(job);
    boolean attemptIsOver = selection.attempt() != null && attemptOf(job) > firstAttempt;
    boolean isLast = following && (latest.isEmpty() || job.isFinished() || attemptIsOver);
    Map<String, ObservedPod> pods = new HashMap<>();
    // A job that has never started has no pods, and its name may not even fit in a label.
    boolean lists = isLast && job.status().startTime() != null;
    for (ChildResource child : lists ? watched.listPods(job.id()) : watched.pods()) {
      if (child instanceof ObservedPod pod && pod.owner().equals(job.id().uid())) {
        pods.put(pod.uid(), pod);
      }
    }
    readers.values().forEach(reader -> reader.update(pods.get(reader.pod().uid())));
    pods.values().stream()
        .filter(this::isSelected)
        .sorted(
            Comparator.comparing((ObservedPod pod) -> pod.replica().role())
                .thenComparingInt(pod -> pod.replica().index()))
        .forEach(pod -> addReaders(pod, tail));
    following &= !isLast;
  }

  private boolean isSelected(ObservedPod pod) {
    int attempt = pod.incarnation().attempt();
    return selection.includes(pod.replica().toString())
        && (selection.attempt() == null ? attempt >= firstAttempt : attempt == firstAttempt);
  }

  private void addReaders(ObservedPod pod, @Nullable Integer tail) {
    String main =
        job.workload()
            .role(pod.replica().role())
            .map(role -> role.template().mainContainer())
            .orElse("");
    for (Container container : pod.state().allContainers()) {
      String name = container.name();
      boolean failed =
          Stream.of(container.ended(), container.previous())
              .anyMatch(end -> end != null && end.failed());
      String key = pod.uid() + "/" + name;
      if ((selection.container().isEmpty()
              ? name.equals(main) || failed
              : name.equals(selection.container()))
          && !readers.containsKey(key)) {
        String prefix = MessageText.oneLine(pod.replica() + (name.equals(main) ? "" : ":" + name));
        printer.reserve(prefix);
        replicasRead.add(pod.replica().toString());
        readers.put(
            key,
            new ContainerLogReader(
                environment, pod, name, prefix, selection.attempt() != null || !following, tail));
      }
    }
  }

  private void advanceReaders() {
    long opening = readers.values().stream().filter(ContainerLogReader::isOpening).count();
    for (Iterator<ContainerLogReader> all = readers.values().iterator(); all.hasNext(); ) {
      ContainerLogReader reader = all.next();
      reader.check(following);
      if (opening < MAX_OPENING && reader.open(following)) {
        opening++;
      }
      complete &= !reader.isIncomplete();
      if (reader.isFinished()) {
        all.remove();
        if (reader.missedAll()) {
          environment
              .notes()
              .accept(
                  "the pod of %s went before its log could be read; try --attempt %d"
                      .formatted(reader.prefix(), reader.pod().incarnation().attempt()));
        }
      }
    }
  }

  /**
   * Prints the earliest lines, and returns whether there were any. Unless it follows, it stops when
   * a log has run dry, because that log's next line may be the earliest.
   */
  private boolean printInOrder() {
    PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::time));
    for (ContainerLogReader reader : readers.values()) {
      if (!offer(heads, reader)) {
        return false;
      }
    }
    int printed = 0;
    while (!heads.isEmpty() && printed < MAX_LINES_PER_TURN) {
      ContainerLogReader reader = heads.remove().reader();
      announce(reader.pod().incarnation().attempt());
      printer.line(reader.prefix(), reader.take());
      printed++;
      if (!offer(heads, reader)) {
        break;
      }
    }
    return printed > 0;
  }

  /** Returns false if the reader has to be waited for. */
  private boolean offer(PriorityQueue<Head> heads, ContainerLogReader reader) {
    TimedLine next = reader.peek();
    if (next != null) {
      heads.add(new Head(next.time(), reader));
    }
    return next != null || following || !reader.hasMore();
  }

  private void announce(int attempt) {
    if (attempt > shownAttempt) {
      shownAttempt = attempt;
      String cause =
          job.status().recovery().history().stream()
              .filter(restart -> restart.attempt() == attempt - 1 && !restart.isByKubelet())
              .reduce((earlier, later) -> later)
              .map(restart -> ", after this: " + restart.cause())
              .orElse("");
      printer.heading("Attempt " + attempt + cause);
    }
  }
}
