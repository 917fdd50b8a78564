package io.coxswain.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.check.Checked;
import io.coxswain.check.Checker;
import io.coxswain.check.Finding;
import io.coxswain.framework.Framework;
import io.coxswain.job.FailureLog;
import io.coxswain.job.Job;
import io.coxswain.job.Kind;
import io.coxswain.local.Applier;
import io.coxswain.local.Console;
import io.coxswain.local.ControlPlane;
import io.coxswain.local.Crash;
import io.coxswain.local.JobWatch;
import io.coxswain.local.KubePrograms;
import io.coxswain.local.LocalModeException;
import io.coxswain.local.LocalNode;
import io.coxswain.local.NodeObserver;
import io.coxswain.local.PageUser;
import io.coxswain.local.SearchPath;
import io.coxswain.local.Unrunnable;
import io.coxswain.local.VolumeStore;
import io.coxswain.manifest.Manifest;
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
record LocalCluster(Configuration config, Console console, SearchPath path, boolean keepVolumes) {
  private static final long POLL_MILLIS = 100;

  /** One replica can decide a job while its peers are still writing their last lines. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  /** Creates the objects, waits for the jobs among them, and tells whether all succeeded. */
  boolean run(List<Manifest> manifests) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, console, node -> {});
  }

  /** The same, with an accident on the way. */
  boolean run(List<Manifest> manifests, Crash crash) throws InterruptedException {
    checkJobs(manifests);
    return run(manifests, crash, crash::arm);
  }

  /** Serves kubectl until the thread is interrupted. */
  boolean stayUp() throws InterruptedException {
    return run(List.of(), console, node -> {});
  }

  @SuppressWarnings("try") // The operator is only started and stopped.
  private boolean run(List<Manifest> manifests, NodeObserver observer, Consumer<LocalNode> withNode)
      throws InterruptedException {
    quietenLog();
    KubePrograms programs = KubePrograms.locate(console::notice);
    console.notice("Starting etcd, kube-apiserver, a node and the operator");
    try (ControlPlane plane = ControlPlane.start(programs);
        KubernetesClient client = plane.connect()) {
      // Before the node and the operator start, so that nothing runs if anything is refused.
      Applier applier = new Applier(client);
      applier.install(Stream.concat(kinds().stream(), Stream.of(FailureLog.KIND)).toList());
      String token = PageUser.authorize(plane, client, kinds());
      applier.create(manifests);
      VolumeStore volumes = keepVolumes ? VolumeStore.ofUser() : VolumeStore.temporary(plane);
      try (JobWatch jobs = JobWatch.start(client, kinds(), console::notice);
          LocalNode node = LocalNode.start(plane, volumes, path, observer);
          Service operator =
              Service.start(config.orElse(Keys.HTTP_PORT, "0"), plane.kubeconfig())) {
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
    Logging.configure(config.orElse(Keys.LOG_LEVEL, "warn"));
    // The Kubernetes client does not wait for its WebSockets to close. Netty reports one that
    // outlives its event loop here, with a stack trace, and nothing else.
    ((Logger) LoggerFactory.getLogger("io.netty.util.concurrent.DefaultPromise.rejectedExecution"))
        .setLevel(Level.OFF);
  }

  /** Refuses what check does, and what would leave nothing to wait for or never end. */
  private void checkJobs(List<Manifest> manifests) {
    List<Checked> checked = new Checker(config.defaults(), "default").check(manifests).toList();
    List<Finding> findings = checked.stream().flatMap(each -> each.findings().stream()).toList();
    if (checked.stream().anyMatch(Checked::hasErrors)) {
      throw new LocalModeException(
          findings.stream()
              .filter(Finding::isError)
              .map(Finding::toString)
              .collect(Collectors.joining("\n", "nothing was started, because of this:\n", "")));
    }
    checked.forEach(each -> each.job().ifPresent(job -> refuseIfIdle(each.manifest(), job)));
    List<String> served = kinds().stream().map(Kind::name).toList();
    if (manifests.stream().map(Manifest::kind).noneMatch(served::contains)) {
      throw new LocalModeException(
          "the files hold no job of these kinds: " + String.join(", ", served));
    }
    findings.forEach(warning -> console.notice(warning.toString()));
  }

  private void refuseIfIdle(Manifest manifest, Job job) {
    if (job.runPolicy().suspend() || job.runPolicy().managedElsewhere()) {
      throw manifest.refusal(
          "it would wait for ever; remove spec.runPolicy."
              + (job.runPolicy().suspend() ? "suspend" : "managedBy"));
    }
    Optional<String> obstacle = Unrunnable.why(job);
    if (obstacle.isPresent()) {
      throw manifest.refusal(obstacle.get());
    }
    String only = config.get(Keys.NAMESPACE);
    if (!only.isEmpty() && !only.equals(job.id().namespace())) {
      throw manifest.refusal(
          "it is in the namespace %s, but the operator is set to serve only %s"
              .formatted(job.id().namespace(), only));
    }
  }

  private List<Kind> kinds() {
    return config.get(Keys.KINDS).stream().map(Framework::kind).toList();
  }

  private static String kubectlSetUp(ControlPlane plane, KubePrograms programs) {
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
