package io.coxswain.cli.status;

import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.ListFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.cli.client.WatchedJobs;
import io.coxswain.cli.config.Configuration;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.view.JobFilter;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code status} command, which reads jobs from the API server and prints or watches them. */
@Command(
    name = "status",
    header = "Shows what jobs are doing, and why.",
    description =
        "Reads the cluster with your kubeconfig. Prints a table of jobs, or one job's details.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Shown; with JOB and --watch, the job succeeded",
      "1:The cluster cannot be read, or has no such job",
      "2:The command line is wrong",
      "3:With JOB and --watch, the job failed or was deleted"
    })
public final class StatusCommand implements Callable<Integer> {

  static final int DID_NOT_SUCCEED = 3;

  @Spec CommandSpec spec;

  @Parameters(paramLabel = JobName.LABEL, arity = "0..1", description = JobName.DESCRIPTION)
  @Nullable String job;

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ListFlags list = new ListFlags();

  @Option(
      names = "--state",
      paramLabel = "STATE",
      completionCandidates = ListFlags.States.class,
      description = "List only Pending, Running, Restarting, Suspended, Succeeded or Failed jobs.")
  String state = "";

  @Mixin TableFlags table = new TableFlags();

  @Option(
      names = {"-w", "--watch"},
      description = "Go on printing changes; with JOB, until it ends.")
  boolean watch;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json as the HTTP API has it. Default: text.")
  String output = "text";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The operator's configuration, so that a job's details show its defaults and expiry.")
  @Nullable Path config;

  /** The parsed arguments. The job's name is empty if a list is asked for. */
  private record Request(
      JobName job, JobFilter filter, StatusPrinter printer, JobDefaults defaults) {}

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    Request request = terminal.readArguments(this::readArguments);
    try (ClusterSession session = new ClusterSession(cluster);
        WatchedJobs watched = new WatchedJobs(session, request.defaults(), list.scope(session))) {
      watched.followJobs(request.job().kinds(), request.job().name(), terminal::note);
      ClusterSession.reportOutages(watch);
      return show(request, watched, list.scope(session), terminal);
    }
  }

  private int show(Request request, WatchedJobs watched, String namespace, Terminal terminal)
      throws InterruptedException {
    StatusViewer viewer =
        new StatusViewer(
            watched, request.printer(), request.defaults().retention(), terminal.out());
    if (request.job().name().isEmpty()) {
      if (watch) {
        viewer.watchList(request.filter()::matches);
      } else if (!viewer.list(request.filter()::matches, table::sort)) {
        terminal.note("no jobs were found in " + JobName.describe(namespace));
      }
      return ExitCode.OK;
    }
    Job found =
        watched
            .single()
            .orElseThrow(() -> new StartupException(request.job().absenceIn(namespace)));
    if (!watched.followPods(found.id())) {
      terminal.note("you may not list pods, so replicas that have not ended are shown as Absent");
    }
    if (watch) {
      noteEditAfterFinishing(found, terminal);
      return viewer.watch(found) ? ExitCode.OK : DID_NOT_SUCCEED;
    }
    viewer.showDetails(found);
    return ExitCode.OK;
  }

  /**
   * A watch on a finished job ends at once. Right after {@code kubectl apply}, that can be before
   * the operator has stored its own warning of the edit.
   */
  static void noteEditAfterFinishing(Job job, Terminal terminal) {
    long finishedWith = job.status().recovery().finishedGeneration();
    if (job.isFinished() && finishedWith > 0 && job.generation() > finishedWith) {
      terminal.note(
          "the job was edited after it finished, which runs nothing; use rerun, or delete it and"
              + " create it again");
    }
  }

  private Request readArguments() {
    Map<String, String> parameters = list.parameters(cluster);
    parameters.put("state", state);
    JobFilter filter = JobFilter.parse(parameters);
    table.check();
    if (watch && !table.sortKey().isEmpty()) {
      throw new IllegalArgumentException("a watch prints changes as they come; leave out --sort");
    }
    return new Request(
        readJob(filter),
        filter,
        printer(),
        Configuration.of(config, Map.of(), Map.of()).defaults());
  }

  private JobName readJob(JobFilter filter) {
    if (job == null) {
      return new JobName(filter.kind(), "");
    }
    JobName named = JobName.parse(job);
    if (!state.isEmpty()
        || (named.kind() != null && filter.kind() != null)
        || !filter.labels().requirements().isEmpty()
        || !table.sortKey().isEmpty()) {
      throw new IllegalArgumentException(
          "--state, --kind, --selector and --sort are for a list; leave them out here");
    }
    return named.kind() == null ? new JobName(filter.kind(), named.name()) : named;
  }

  private StatusPrinter printer() {
    return Terminal.choose("--output", output, "text", "json").equals("json")
        ? new JsonStatusPrinter()
        : new TextStatusPrinter(InstantSource.system(), list.allNamespaces(), table);
  }
}
