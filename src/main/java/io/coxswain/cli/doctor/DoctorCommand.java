package io.coxswain.cli.doctor;

import io.coxswain.cli.config.DeployedConfiguration;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.operator.Operator;
import io.coxswain.operator.OperatorOptions;
import io.coxswain.text.MessageText;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code doctor} command, which checks a cluster and says what to do about each problem. */
@Command(
    name = "doctor",
    header = "Checks a cluster, and says what to do.",
    description =
        "Reads the cluster with your kubeconfig, and changes nothing. Checks the operator, the CRDs"
            + " and their owner, rights, Kubeflow's operator, webhooks, Leases, Kueue and the"
            + " history.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:No error was found; there may be warnings",
      "1:An error was found",
      "2:The command line or the --config file is wrong",
      "3:No error was found, but some checks could not be made"
    })
public final class DoctorCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Where Coxswain's Deployment is. Default: every namespace is searched.")
  String namespace = "";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The operator's configuration. Default: that of its Deployment.")
  @Nullable Path config;

  @Option(
      names = "--service-account",
      paramLabel = "NAMESPACE/NAME",
      description = "The operator's account. Default: that of its Deployment.")
  @Nullable String account;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Overrides KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Override
  public Integer call() {
    Optional<OperatorOptions> options;
    Optional<ServiceAccount> serviceAccount;
    try {
      if (!namespace.matches("|[a-z0-9][-a-z0-9]{0,62}")) {
        throw new IllegalArgumentException(
            "--namespace: " + MessageText.quote(namespace) + " is not the name of a namespace");
      }
      options =
          Optional.ofNullable(config)
              .map(file -> DeployedConfiguration.read(TextFile.read(file), Map.of(), List.of()));
      serviceAccount = Optional.ofNullable(account).map(ServiceAccount::parse);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
    Report report = new Report(spec.commandLine().getOut());
    Vertx vertx = Vertx.vertx(Operator.vertxOptions());
    try {
      ApiServerConnection server = ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig));
      // A finding reports an outage, and the log's promise to try again would be false here.
      server.beginShutdown();
      ClusterReader cluster = new ClusterReader(server);
      cluster.get("/api", "the API server at " + server.address());
      runChecks(
          cluster,
          new InstallationFinder(cluster, namespace, options, serviceAccount).find(report),
          report);
    } catch (UnreadableException e) {
      report.add("cluster", e.finding());
    } catch (StartupException e) {
      report.add(
          "cluster",
          Finding.unknown(
              String.valueOf(e.getMessage()), "Name a working kubeconfig with --kubeconfig."));
    } finally {
      vertx.close();
    }
    return report.finish();
  }

  private static void runChecks(
      ClusterReader cluster, List<Installation> installations, Report report) {
    for (Installation installation : installations) {
      report.check("crds", new CrdCheck(cluster, installation)::run);
      report.check("rights", new RightsCheck(cluster, installation)::run);
      report.check("kubeflow", new KubeflowCheck(cluster, installation)::run);
      report.check("kinds", new OptionalKindsCheck(cluster, installation)::run);
      report.check("webhooks", new WebhookCheck(cluster, installation)::run);
      report.check("kueue", new KueueCheck(cluster, installation)::run);
      report.check("history", new HistoryCheck(cluster, installation)::run);
      report.check("gc", new GcKindsCheck(cluster, installation)::run);
    }
    report.check("leases", new LeaseCheck(cluster, installations, Instant.now())::run);
  }
}
