package io.coxswain.cli.local;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.cli.Logging;
import io.coxswain.cli.OperatorService;
import io.coxswain.cli.check.CheckResult;
import io.coxswain.cli.check.Finding;
import io.coxswain.cli.check.ManifestChecker;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.framework.Framework;
import io.coxswain.local.LocalModeException;
import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.local.controlplane.ReadOnlyUser;
import io.coxswain.local.host.SearchPath;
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
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A control plane, a node and the operator, for as long as one call lasts.
 *
 * @param path where the commands of containers are looked for
 * @param keepVolumes whether what jobs write to claims outlives the call
 */
record LocalCluster(
    Configuration config, ConsoleOutput console, SearchPath path, boolean keepVolumes) {
  private static final long POLL_MILLIS = 100;

  /** One replica can decide a job while its peers are still writing their last lines. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  /** Creates the objects, waits for the jobs among them, and tells whether all succeeded. */
  boolean run(List<Manifest> manifests) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, console, node -> {});
  }

  /** The same, with an accident on the way. */
  boolean run(List<Manifest> manifests, DemoPodKiller crash) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, crash, crash::arm);
  }

  /** Serves kubectl until the thread is interrupted. */
  boolean stayUp() throws InterruptedException {
    return run(List.of(), console, node -> {});
  }

  @SuppressWarnings("try") // The operator is only started and stopped.
  private boolean run(List<Manifest> manifests, NodeListener observer, Consumer<LocalNode> withNode)
      throws InterruptedException {
    quietenLog();
    KubeBinaries programs = KubeBinaries.locate(console::notice);
    console.notice("Starting etcd, kube-apiserver, a node and the operator");
    try (ControlPlane plane = ControlPlane.start(programs);
        KubernetesClient client = plane.connect()) {
      // Before the node and the operator start, so that nothing runs if anything is refused.
      ManifestApplier applier = new ManifestApplier(client);
      applier.install(Stream.concat(kinds().stream(), Stream.of(FailureLog.KIND)).toList());
      String token = ReadOnlyUser.authorize(plane, client, kinds());
      applier.create(manifests);
      PersistentVolumeStore volumes =
          keepVolumes ? PersistentVolumeStore.ofUser() : PersistentVolumeStore.temporary(plane);
      try (JobStateWatcher jobs = JobStateWatcher.start(client, kinds(), console::notice);
          LocalNode node = LocalNode.start(plane, volumes, path, observer);
          OperatorService operator =
              OperatorService.start(config.orElse(ConfigKeys.HTTP_PORT, "0"), plane.kubeconfig())) {
        withNode.accept(node);
        operator
            .page()
            .ifPresent(page -> console.notice("The jobs are shown at " + page + "?token=" + token));
        if (manifests.isEmpty()) {
          console.notice(
              "Ready; Ctrl-C stops it. In another terminal:\n" + kubectlSetUp(plane, programs));
        }
        while (manifests.isEmpty() || !jobs.allHaveEnded()) {
          TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
          plane.check();
        }
        node.awaitIdle(LAST_WORDS);
        console.notice(jobs.summary());
        return jobs.allSucceeded();
      }
    } catch (KubernetesClientException e) {
      throw new LocalModeException("the local API server failed: " + e.getMessage(), e);
    }
  }

  private void quietenLog() {
    Logging.configure(config.orElse(ConfigKeys.LOG_LEVEL, "warn"));
    // The Kubernetes client does not wait for its WebSockets to close. Netty reports one that
    // outlives its event loop here, with a stack trace, and nothing else.
    ((Logger) LoggerFactory.getLogger("io.netty.util.concurrent.DefaultPromise.rejectedExecution"))
        .setLevel(Level.OFF);
  }

  /** Refuses what check does, and what would leave nothing to wait for or never end. */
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
    checked.forEach(each -> each.job().ifPresent(job -> refuseIfIdle(each.manifest(), job)));
    List<String> served = kinds().stream().map(ResourceKind::name).toList();
    if (manifests.stream().map(Manifest::kind).noneMatch(served::contains)) {
      throw new LocalModeException(
          "the files hold no job of these kinds: " + String.join(", ", served));
    }
    findings.forEach(warning -> console.notice(warning.toString()));
  }

  private void refuseIfIdle(Manifest manifest, Job job) {
    if (job.runPolicy().suspend() || job.runPolicy().managedElsewhere()) {
      throw manifest.error(
          "it would wait for ever; remove spec.runPolicy."
              + (job.runPolicy().suspend() ? "suspend" : "managedBy"));
    }
    Optional<String> obstacle = UnsupportedJobCheck.why(job);
    if (obstacle.isPresent()) {
      throw manifest.error(obstacle.get());
    }
    String only = config.get(ConfigKeys.NAMESPACE);
    if (!only.isEmpty() && !only.equals(job.id().namespace())) {
      throw manifest.error(
          "it is in the namespace %s, but the operator is set to serve only %s"
              .formatted(job.id().namespace(), only));
    }
  }

  private List<ResourceKind> kinds() {
    return config.get(ConfigKeys.KINDS).stream().map(Framework::kind).toList();
  }

  private static String kubectlSetUp(ControlPlane plane, KubeBinaries programs) {
    Optional<Path> offPath =
        programs.kubectl().filter(own -> SearchPath.system().find("kubectl").isEmpty());
    return "export KUBECONFIG="
        + forShell(plane.kubeconfig())
        + offPath
            .map(Path::getParent)
            .map(bin -> "\nexport PATH=\"$PATH\":" + forShell(bin))
            .orElse("")
        + "\nkubectl get tfjobs,pods";
  }

  private static String forShell(Path file) {
    String text = file.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
