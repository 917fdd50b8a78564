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
import io.coxswain.text.Words;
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

@Command(
    name = "status",
    header = "Shows what jobs are doing, and why.",
    description =
        "Reads the cluster with your kubeconfig. Prints a table of jobs, or one job's story.",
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

  /** kubectl prints a kind with its group: {@code tfjob.kubeflow.org/train}. */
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
  boolean everywhere;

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
      description = "The operator's configuration, so that a story shows its defaults and expiry.")
  @Nullable Path config;

  /** What the arguments ask for. The name is empty for a list. */
  private record Wish(String name, JobFilter filter, StatusPrinter display, JobDefaults defaults) {}

  @Override
  public Integer call() throws InterruptedException {
    Wish wish;
    try {
      wish = readArguments();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
    reportOutages(false);
    Vertx vertx = Vertx.vertx(Operator.vertxOptions());
    try {
      ApiServerConnection server = ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig));
      String scope = everywhere || !namespace.isEmpty() ? namespace : server.contextNamespace();
      List<Framework> kinds =
          FrameworkRegistry.ALL.stream()
              .filter(
                  each -> wish.filter().kind() == null || each.kind().equals(wish.filter().kind()))
              .toList();
      try (WatchedJobs live =
          new WatchedJobs(server, vertx.getOrCreateContext(), wish.defaults(), scope)) {
        live.followJobs(kinds, wish.name(), this::note);
        reportOutages(watch);
        return show(wish, live, everywhere ? "any namespace" : "the namespace " + scope);
      }
    } finally {
      reportOutages(false);
      vertx.close();
    }
  }

  private int show(Wish wish, WatchedJobs live, String where) throws InterruptedException {
    StatusViewer viewer =
        new StatusViewer(
            live, wish.display(), wish.defaults().retention(), spec.commandLine().getOut());
    if (wish.name().isEmpty()) {
      if (watch) {
        viewer.watchList(wish.filter()::matches);
      } else if (!viewer.list(wish.filter()::matches)) {
        note("no jobs were found in " + where);
      }
      return ExitCode.OK;
    }
    Job found = theOnly(live.jobs(), where);
    if (!live.followPods(found.id())) {
      note("you may not list pods, so replicas that have not ended are shown as Absent");
    }
    if (watch) {
      return viewer.watch(found) ? ExitCode.OK : DID_NOT_SUCCEED;
    }
    viewer.tell(found);
    return ExitCode.OK;
  }

  private Job theOnly(List<Job> found, String where) {
    if (found.isEmpty()) {
      throw new StartupException("there is no job %s in %s".formatted(job, where));
    }
    if (found.size() > 1) {
      List<String> choices =
          found.stream()
              .map(Job::id)
              .map(id -> "-n %s %s/%s".formatted(id.namespace(), id.kind().singular(), id.name()))
              .toList();
      throw new StartupException("several jobs have that name; write " + Words.anyOf(choices));
    }
    return found.get(0);
  }

  private Wish readArguments() {
    if (everywhere && !namespace.isEmpty()) {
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
    // kubectl's habit is the plural.
    String singular = ofKind.replaceFirst("(?i)(?<=job)s$", "");
    return new Wish(
        name,
        JobFilter.parse(Map.of("namespace", namespace, "kind", singular, "state", state)),
        display(),
        Configuration.of(config, Map.of(), Map.of()).defaults());
  }

  private StatusPrinter display() {
    return switch (output.toLowerCase(Locale.ROOT)) {
      case "text" -> new TextStatusPrinter(InstantSource.system(), everywhere);
      case "json" -> new JsonStatusPrinter();
      default -> throw new BadParameterException("--output", output, "use text or json");
    };
  }

  /** Only a watch tries again, and connections that we close ourselves are no outage. */
  static void reportOutages(boolean wanted) {
    ((Logger) LoggerFactory.getLogger("io.coxswain.kube.client.ConnectivityLogger"))
        .setLevel(wanted ? null : Level.OFF);
  }

  private void note(String text) {
    spec.commandLine().getErr().println("coxswain: " + text);
  }
}
