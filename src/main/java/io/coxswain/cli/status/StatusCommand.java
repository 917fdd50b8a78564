package io.coxswain.cli.status;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.cli.config.Configuration;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.model.Job;
import io.coxswain.operator.Operator;
import io.coxswain.text.Choices;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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
  private static final int DID_NOT_SUCCEED = 3;

  /**
   * Matches NAME or KIND/NAME. The kind may have a group, as kubectl prints it: {@code
   * tfjob.kubeflow.org/train}.
   */
  private static final Pattern JOB =
      Pattern.compile("(?:(\\w+)(?:\\.[a-z0-9.]+)?/)?([a-z0-9][-a-z0-9.]{0,252})");

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "JOB", arity = "0..1", description = "NAME, or KIND/NAME.")
  @Nullable String job;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Default: that of the kubeconfig's context.")
  String namespace = "";

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Look in every namespace.")
  boolean allNamespaces;

  @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as TFJob.")
  String kind = "";

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "List only Pending, Running, Restarting, Suspended, Succeeded or Failed jobs.")
  String state = "";

  @Option(
      names = {"-w", "--watch"},
      description = "Go on printing changes; with JOB, until it ends.")
  boolean watch;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json as the HTTP API has it. Default: text.")
  String output = "text";

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Overrides KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The operator's configuration, so that a job's details show its defaults and expiry.")
  @Nullable Path config;

  /** The parsed arguments. The name is empty when a list of jobs is enabled. */
  private record Request(
      String name, JobFilter filter, StatusPrinter printer, JobDefaults defaults) {}

  @Override
  public Integer call() throws InterruptedException {
    Request request;
    try {
      request = readArguments();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
    reportOutages(false);
    Vertx vertx = Vertx.vertx(Operator.vertxOptions());
    try {
      ApiServerConnection server = ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig));
      String scope = allNamespaces || !namespace.isEmpty() ? namespace : server.contextNamespace();
      List<Framework> kinds =
          FrameworkRegistry.ALL.stream()
              .filter(
                  each ->
                      request.filter().kind() == null
                          || each.kind().equals(request.filter().kind()))
              .toList();
      try (WatchedJobs watched =
          new WatchedJobs(server, vertx.getOrCreateContext(), request.defaults(), scope)) {
        watched.followJobs(kinds, request.name(), this::note);
        reportOutages(watch);
        return show(request, watched, allNamespaces ? "any namespace" : "the namespace " + scope);
      }
    } finally {
      reportOutages(false);
      vertx.close();
    }
  }

  private int show(Request request, WatchedJobs watched, String where) throws InterruptedException {
    StatusViewer viewer =
        new StatusViewer(
            watched,
            request.printer(),
            request.defaults().retention(),
            spec.commandLine().getOut());
    if (request.name().isEmpty()) {
      if (watch) {
        viewer.watchList(request.filter()::matches);
      } else if (!viewer.list(request.filter()::matches)) {
        note("no jobs were found in " + where);
      }
      return ExitCode.OK;
    }
    Job found = singleMatch(watched.jobs(), where);
    if (!watched.followPods(found.id())) {
      note("you may not list pods, so replicas that have not ended are shown as Absent");
    }
    if (watch) {
      if (wasEditedAfterFinishing(found)) {
        note(
            "the job was edited after it finished, which runs nothing; delete it and create it"
                + " again to run it");
      }
      return viewer.watch(found) ? ExitCode.OK : DID_NOT_SUCCEED;
    }
    viewer.showDetails(found);
    return ExitCode.OK;
  }

  /**
   * A watch on a finished job ends at once. Right after {@code kubectl apply}, that can be before
   * the operator has stored its own warning of the edit.
   */
  private static boolean wasEditedAfterFinishing(Job job) {
    long finishedWith = job.status().recovery().finishedGeneration();
    return job.isFinished() && finishedWith > 0 && job.generation() > finishedWith;
  }

  private Job singleMatch(List<Job> found, String where) {
    if (found.isEmpty()) {
      throw new StartupException("there is no job %s in %s".formatted(job, where));
    }
    if (found.size() > 1) {
      List<String> choices =
          found.stream()
              .map(Job::id)
              .map(id -> "-n %s %s/%s".formatted(id.namespace(), id.kind().singular(), id.name()))
              .toList();
      throw new StartupException("several jobs have that name; write " + Choices.anyOf(choices));
    }
    return found.get(0);
  }

  private Request readArguments() {
    if (allNamespaces && !namespace.isEmpty()) {
      throw new IllegalArgumentException("give either --namespace or --all-namespaces");
    }
    String name = "";
    String ofKind = kind;
    if (job != null) {
      Matcher parts = JOB.matcher(job);
      if (!parts.matches()) {
        throw new BadParameterException("JOB", job, "write a name in lower case, or KIND/NAME");
      }
      if (!state.isEmpty() || (parts.group(1) != null && !kind.isEmpty())) {
        throw new IllegalArgumentException("--state and --kind narrow a list; leave them out here");
      }
      name = parts.group(2);
      ofKind = Objects.requireNonNullElse(parts.group(1), kind);
    }
    // kubectl users often type the plural.
    String singular = ofKind.replaceFirst("(?i)(?<=job)s$", "");
    return new Request(
        name,
        JobFilter.parse(Map.of("namespace", namespace, "kind", singular, "state", state)),
        printer(),
        Configuration.of(config, Map.of(), Map.of()).defaults());
  }

  private StatusPrinter printer() {
    return switch (output.toLowerCase(Locale.ROOT)) {
      case "text" -> new TextStatusPrinter(InstantSource.system(), allNamespaces);
      case "json" -> new JsonStatusPrinter();
      default -> throw new BadParameterException("--output", output, "use text or json");
    };
  }

  /**
   * Turns the log of connection failures on or off. It is on only during a watch, because nothing
   * else retries, and it is off while closing, which would look like an outage.
   */
  static void reportOutages(boolean enabled) {
    ((Logger) LoggerFactory.getLogger("io.coxswain.kube.client.ConnectivityLogger"))
        .setLevel(enabled ? null : Level.OFF);
  }

  private void note(String text) {
    spec.commandLine().getErr().println("coxswain: " + text);
  }
}
