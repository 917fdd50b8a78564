package io.coxswain.http;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Tests the page against a whole operator with an embedded history, on a real API server. */
@MostlyWaits
class PageOperatorIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();

  private static TestNamespace jobs;
  private static FaultProxy proxy;
  private static EmbeddedOperator operator;
  private static URI page;

  @BeforeAll
  static void start(@TempDir Path directory) {
    jobs = TestCluster.shared().namespace();
    proxy = new FaultProxy(jobs.cluster());
    operator =
        EmbeddedOperator.launch(
                jobs,
                proxy.kubeconfig(),
                "http: {port: 0}",
                "history: {url: '%s'}".formatted(directory.resolve("history.db")))
            .ready();
    page = URI.create("http://127.0.0.1:" + operator.httpPort() + "/");
  }

  @AfterAll
  static void stop() {
    operator.close();
    proxy.close();
  }

  @Test
  void aJobThatFailsAndIsDeletedWhileOpenKeepsItsPageAndItsLog() {
    // There is no kubelet, so the proxy answers for it.
    proxy.on("pods/train-worker-\\d/log", FaultProxy.Fault.replyOk(() -> PageSamples.TRACEBACK));
    ObjectNode job = Manifests.independentWorkers("train", 2, "Never");
    job.withObject("/metadata/labels").put("team", "speech");
    job.withObject("/spec/tfReplicaSpecs/Worker/template/spec").put("nodeName", "gpu-1");
    jobs.start(job, 2);
    BROWSER.open(page, "?token=" + jobs.cluster().token());
    BROWSER.click(".row a");
    BROWSER.await(".time", "Training");

    jobs.exit("train-worker-1", 1);
    BROWSER.await(".error", "KeyError");
    BROWSER.await(".replica", "train-worker-1", "Caused the failure");
    BROWSER.await(".title", "Failed");
    BROWSER.screenshot("traceback");
    jobs.cluster().delete(jobs.pathOf("train"));
    BROWSER.await(".warning", "This is its record in the history");

    BROWSER.click("#tab-logs");
    BROWSER.await(".log:first-child", "train-worker-1", "exit code 1", "KeyError: 'tokens'");
    BROWSER.click(".labels a");
    BROWSER.await(".row", "train", "Failed", "Deleted");
    BROWSER.click("#to-usage");
    BROWSER.await(".summary h2", "pod hours in 1 job");
  }

  @Test
  void thePageIsNotLiveWhileTheOperatorsWatchesFail() {
    BROWSER.open(page, "");
    BROWSER.awaitTexts("#connection", "Live");

    FaultProxy.Rule outage =
        proxy.on("watch=true", FaultProxy.Fault.replyWithText(502, "Bad Gateway"));
    try {
      proxy.cutWatches();
      BROWSER.awaitTexts("#connection", "Not live");
    } finally {
      outage.lift();
    }

    BROWSER.awaitTexts("#connection", "Live");
  }
}
