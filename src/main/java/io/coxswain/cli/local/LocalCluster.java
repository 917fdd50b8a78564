package io.coxswain.cli.local;

import static java.util.stream.Collectors.toSet;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.cli.Logging;
import io.coxswain.cli.OperatorService;
import io.coxswain.cli.check.CheckResult;
import io.coxswain.cli.check.Finding;
import io.coxswain.cli.check.ManifestChecker;
import io.coxswain.cli.check.ReferencedObjects;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.local.LocalModeException;
import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.local.controlplane.ReadOnlyUser;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.host.UserDirectories;
import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.NodeListener;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.FailureLog;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Runs a control plane, a node and the operator for the duration of one call.
 *
 * @param path the directories that are searched for containers' commands
 * @param keepVolumes whether the data that jobs write to claims, and their history, is kept after
 *     the call
 */
record LocalCluster(
    Configuration config, ConsoleOutput console, SearchPath path, boolean keepVolumes) {
  private static final long POLL_MILLIS = 100;

  /**
   * How long to wait for remaining output, since one replica can end a job while its peers are
   * still logging.
   */
  private static final Duration OUTPUT_GRACE_PERIOD = Duration.ofSeconds(5);

  /**
   * Creates the objects, waits for the jobs among them to end, and returns whether all succeeded.
   */
  boolean run(List<Manifest> manifests) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, console, node -> {});
  }

  /** Like {@link #run(List)}, but lets the demo kill a pod during the run. */
  boolean run(List<Manifest> manifests, DemoPodKiller killer) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, killer, killer::attach);
  }

  /** Serves kubectl until the thread is interrupted. */
  boolean serveUntilInterrupted() throws InterruptedException {
    return run(List.of(), console, node -> {});
  }

  @SuppressWarnings("try") // The operator is only started and stopped.
  private boolean run(List<Manifest> manifests, NodeListener listener, Consumer<LocalNode> withNode)
      throws InterruptedException {
    configureLogging();
    KubeBinaries binaries = KubeBinaries.locate(console::notice);
    console.notice("Starting etcd, kube-apiserver, a node and the operator");
    try (ControlPlane plane = ControlPlane.start(binaries);
        KubernetesClient client = plane.connect()) {
      // Objects are created before the node and the operator start, so nothing runs if one is
      // refused.
      ManifestApplier applier = new ManifestApplier(client);
      List<Framework> frameworks = frameworksFor(manifests);
      List<ResourceKind> kinds = frameworks.stream().map(Framework::kind).toList();
      applier.install(
          Stream.concat(
                  frameworks.stream().flatMap(each -> FrameworkRegistry.kindsOf(each).stream()),
                  Stream.of(FailureLog.KIND))
              .toList());
      // The history can hold jobs of a kind that this run does not serve.
      String token =
          ReadOnlyUser.authorize(
              plane, client, FrameworkRegistry.ALL.stream().map(Framework::kind).toList());
      if (frameworks.stream().anyMatch(each -> !each.referencedKinds().isEmpty())) {
        applier.create(ReferencedObjects.shippedBeside(manifests));
      }
      applier.create(manifests);
      PersistentVolumeStore volumes =
          keepVolumes ? PersistentVolumeStore.ofUser() : PersistentVolumeStore.temporary(plane);
      Path history =
          keepVolumes
              ? new UserDirectories(System.getenv()).history()
              : plane.directory().resolve("history.db");
      try (JobStateWatcher jobs = JobStateWatcher.start(client, kinds, console::notice);
          LocalNode node = LocalNode.start(plane, volumes, path, listener);
          OperatorService operator =
              OperatorService.start(
                  config
                      .forTemporaryCluster()
                      .withDefault(ConfigKeys.HTTP_PORT, "0")
                      .withDefault(ConfigKeys.HISTORY_URL, history.toString()),
                  plane.kubeconfig())) {
        withNode.accept(node);
        operator
            .page()
            .ifPresent(page -> console.notice("The jobs are shown at " + page + "?token=" + token));
        if (manifests.isEmpty()) {
          console.notice(
              "Ready; Ctrl-C stops it. In another terminal:\n"
                  + kubectlInstructions(plane, binaries));
        }
        while (manifests.isEmpty() || !jobs.allHaveEnded()) {
          TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
          plane.check();
        }
        node.awaitIdle(OUTPUT_GRACE_PERIOD);
        console.notice(jobs.summary());
        return jobs.allSucceeded();
      }
    } catch (KubernetesClientException e) {
      throw new LocalModeException("the local API server failed: " + e.getMessage(), e);
    }
  }

  private void configureLogging() {
    Logging.configure(config.withDefault(ConfigKeys.LOG_LEVEL, "warn"));
    // The Kubernetes client does not wait for its WebSockets to close. If one outlives its event
    // loop, Netty logs a stack trace to this logger, which is used for nothing else.
    ((Logger) LoggerFactory.getLogger("io.netty.util.concurrent.DefaultPromise.rejectedExecution"))
        .setLevel(Level.OFF);
  }

  /**
   * Refuses manifests that {@code check} refuses, that hold no job, or whose jobs would never end.
   */
  private void checkJobs(List<Manifest> manifests) {
    List<CheckResult> checked =
        new ManifestChecker(config.defaults(), "default").check(manifests).toList();
    List<Finding> findings = checked.stream().flatMap(each -> each.findings().stream()).toList();
    if (checked.stream().anyMatch(CheckResult::hasErrors)) {
      throw new LocalModeException(
          findings.stream()
              .filter(Finding::isError)
              .map(Finding::toString)
              .collect(Collectors.joining("\n", "nothing was started, because of this:\n", "")));
    }
    checked.forEach(each -> each.job().ifPresent(job -> refuseIfItCannotRun(each.manifest(), job)));
    List<String> served =
        config.get(ConfigKeys.KINDS).frameworks().stream().map(each -> each.kind().name()).toList();
    if (manifests.stream().map(Manifest::kind).noneMatch(served::contains)) {
      throw new LocalModeException(
          "the files hold no job of these kinds: " + String.join(", ", served));
    }
    findings.forEach(warning -> console.notice(warning.toString()));
  }

  private void refuseIfItCannotRun(Manifest manifest, Job job) {
    if (job.runPolicy().suspend() || job.runPolicy().managedElsewhere()) {
      throw manifest.error(
          "it would wait for ever; remove "
              + FrameworkRegistry.of(job.id().kind()).runPolicyPath()
              + "."
              + (job.runPolicy().suspend() ? "suspend" : "managedBy"));
    }
    Optional<String> unsupported = UnsupportedJobCheck.reason(job);
    if (unsupported.isPresent()) {
      throw manifest.error(unsupported.get());
    }
    String servedNamespace = config.get(ConfigKeys.NAMESPACE);
    if (!servedNamespace.isEmpty() && !servedNamespace.equals(job.id().namespace())) {
      throw manifest.error(
          "it is in the namespace %s, but the operator is set to serve only %s"
              .formatted(job.id().namespace(), servedNamespace));
    }
  }

  /** Each CRD lengthens the start, so an optional kind is left out if the files do not need it. */
  private List<Framework> frameworksFor(List<Manifest> manifests) {
    Set<String> used = manifests.stream().map(Manifest::kind).collect(toSet());
    return config.get(ConfigKeys.KINDS).frameworks().stream()
        .filter(
            each ->
                !each.isOptional()
                    || manifests.isEmpty()
                    || FrameworkRegistry.kindsOf(each).stream()
                        .anyMatch(kind -> used.contains(kind.name())))
        .toList();
  }

  private static String kubectlInstructions(ControlPlane plane, KubeBinaries binaries) {
    Optional<Path> offPath =
        binaries.kubectl().filter(own -> SearchPath.system().find("kubectl").isEmpty());
    return "export KUBECONFIG="
        + shellQuote(plane.kubeconfig())
        + offPath
            .map(Path::getParent)
            .map(bin -> "\nexport PATH=\"$PATH\":" + shellQuote(bin))
            .orElse("")
        + "\nkubectl get tfjobs,pods";
  }

  private static String shellQuote(Path file) {
    String text = file.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
