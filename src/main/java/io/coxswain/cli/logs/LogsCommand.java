package io.coxswain.cli.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.cli.client.ArchivedJob;
import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobLookup;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.ServerFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/**
 * The {@code logs} command. The current attempt comes from the pods, and others from the history.
 */
@Command(
    name = "logs",
    header = "Prints the logs of all of a job's replicas as one stream.",
    description = "Earlier attempts, and jobs that were deleted, come from the operator's history.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Printed, however the job ended",
      "1:There is no such job or attempt, or a log cannot be read",
      "2:The command line is wrong"
    })
public final class LogsCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = JobName.LABEL, description = JobName.DESCRIPTION)
  String job = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing, across restarts, until the job ends.")
  boolean follow;

  @Option(names = "--attempt", paramLabel = "N", description = "Only this attempt, counted from 0.")
  @Nullable Integer attempt;

  @Option(
      names = "--replica",
      paramLabel = "R",
      split = ",",
      description = "Only these replicas or roles, such as worker-1 or master.")
  List<String> replicas = new ArrayList<>();

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "Default: the main container, and any other that failed.")
  String container = "";

  @Option(
      names = "--tail",
      paramLabel = "N",
      description = "Start with the last N lines of each log, of the last attempt or of --attempt.")
  @Nullable Integer tail;

  @Option(
      names = "--timestamps",
      description = "Put the time before each line that comes from a pod.")
  boolean timestamps;

  @Option(
      names = "--uid",
      paramLabel = "UID",
      description = "Which job of that name. Default: the newest.")
  String uid = "";

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ServerFlags server = new ServerFlags();

  /** What one run of the command works with. */
  private record Request(
      JobLookup lookup, LogSelection selection, LogPrinter printer, Terminal terminal) {
    SavedLogs savedLogs(ArchivedJob job) {
      return new SavedLogs(job, selection, printer);
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    JobName name = terminal.readArguments(() -> JobName.parse(job));
    LogSelection selection = terminal.readArguments(this::readSelection);
    try (JobLookup lookup = new JobLookup(cluster, server, terminal)) {
      Request request =
          new Request(lookup, selection, new LogPrinter(terminal.out(), timestamps), terminal);
      Job live = lookup.live(name, uid).orElse(null);
      if (live == null) {
        printRecorded(request, lookup.recorded(name, uid));
        return ExitCode.OK;
      }
      return printLive(request, live) ? ExitCode.OK : ExitCode.SOFTWARE;
    } finally {
      terminal.out().flush();
    }
  }

  private LogSelection readSelection() {
    if (requireNonNullElse(attempt, 0) < 0 || requireNonNullElse(tail, 0) < 0) {
      throw new IllegalArgumentException("--attempt and --tail cannot be negative");
    }
    return new LogSelection(
        replicas.stream().map(each -> each.strip().toLowerCase(Locale.ROOT)).toList(),
        container,
        attempt,
        tail);
  }

  private void printRecorded(Request request, ArchivedJob recorded) throws InterruptedException {
    JsonNode details = recorded.details();
    int last = details.path("attempt").asInt(0);
    requireAttemptUpTo(last);
    if (attempt == null && tail == null && last > 0) {
      request.savedLogs(recorded).printAttemptsBefore(last + 1);
    } else {
      // A suspension begins an attempt, which has no logs if the job was never resumed.
      int lastThatRan = last > 0 && !details.hasNonNull("attemptStartTime") ? last - 1 : last;
      printSaved(request, recorded, requireNonNullElse(attempt, lastThatRan));
    }
    if (follow && !details.hasNonNull("completionTime") && !details.hasNonNull("deletionTime")) {
      throw new StartupException("--follow needs a kubeconfig of the job's cluster");
    }
  }

  private static void printSaved(Request request, ArchivedJob recorded, int number)
      throws InterruptedException {
    if (!request.savedLogs(recorded).print(number, Set.of())) {
      throw new StartupException("the history has no such logs of attempt " + number);
    }
  }

  private boolean printLive(Request request, Job live) throws InterruptedException {
    int current = LiveLogs.attemptOf(live);
    requireAttemptUpTo(current);
    ArchivedJob recorded = request.lookup().recorded(live.id());
    if (attempt != null && attempt < current) {
      printSaved(request, recorded, attempt);
      return true;
    }
    List<String> selected =
        request.terminal().readArguments(() -> selectedReplicas(request.selection(), live));
    selected.forEach(request.printer()::reserve);
    if (attempt == null && tail == null && current > 0) {
      try {
        request.savedLogs(recorded).printAttemptsBefore(current);
      } catch (StartupException e) {
        request.terminal().note("earlier attempts are left out: " + e.getMessage());
      }
      request.printer().heading("Attempt " + current);
    }
    if (!request.lookup().watched().followPods(live.id())) {
      throw new StartupException("you may not list pods in " + live.id().namespace());
    }
    ClusterSession.reportOutages(follow);
    LiveLogs pods =
        new LiveLogs(
            request.lookup(),
            live,
            request.selection(),
            request.printer(),
            request.terminal()::note);
    boolean complete = pods.print(follow);
    if (live.isFinished() && !pods.replicasRead().containsAll(selected)) {
      printCleanedUp(request, recorded, current, pods.replicasRead());
    } else if (pods.replicasRead().isEmpty() && !follow) {
      request.terminal().note("no such container has started: " + live.status().cause());
    }
    return complete;
  }

  /** Prints the replicas of a finished job whose pods have been deleted. */
  private static void printCleanedUp(
      Request request, ArchivedJob recorded, int number, Set<String> printed)
      throws InterruptedException {
    String problem;
    try {
      problem =
          request.savedLogs(recorded).print(number, printed) ? "" : "the history has no such logs";
    } catch (StartupException e) {
      problem = String.valueOf(e.getMessage());
    }
    if (!problem.isEmpty() && printed.isEmpty()) {
      throw new StartupException("the job has no pod with such a log, and " + problem);
    } else if (!problem.isEmpty()) {
      request.terminal().note("some replicas have no pod with such a log, and " + problem);
    }
  }

  private static List<String> selectedReplicas(LogSelection selection, Job live) {
    List<String> all = live.workload().replicas().stream().map(Replica::toString).toList();
    selection.checkReplicas(all);
    List<String> selected = all.stream().filter(selection::includes).toList();
    if (selected.size() > LiveLogs.MAX_REPLICAS) {
      throw new IllegalArgumentException(
          "at most %d replicas can be read at once; choose some with --replica"
              .formatted(LiveLogs.MAX_REPLICAS));
    }
    return selected;
  }

  private void requireAttemptUpTo(int last) {
    if (attempt != null && attempt > last) {
      throw new StartupException(
          "the job has no attempt %d; its last is %d".formatted(attempt, last));
    }
  }
}
