package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.view.SampleJobs;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import tools.jackson.databind.node.ObjectNode;

/** Tests signing in and permissions, which a real API server decides. */
@MostlyWaits
class PageAccessIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();
  private static final String NAMES = ".row a";
  private static final HttpTimings TIMINGS =
      new HttpTimings(
          /* reviewCacheTtl= */ Duration.ofMillis(200),
          HttpTimings.DEFAULT.certificateReloadInterval(),
          /* heartbeatInterval= */ Duration.ofMillis(300),
          HttpTimings.DEFAULT.streamWriteTimeout());

  private final TestNamespace ours = TestCluster.shared().namespace();
  private TestHttpServer server;

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void logsAreShownWithATokenFromTheUrlAndRefusedWithoutOne() {
    serve(false);
    JobId id = new JobId(ours.kind(), ours.name(), "broken", "1234");
    Job failed =
        SampleJobs.of("broken", JobState.FAILED, "Pod broken-worker-1 failed: exit code 1");
    server.put(new Job(id, 1, 1, JobScenario.START, false, failed.spec(), failed.status()));
    String log = "step\n".repeat(100) + "Traceback\n  <b>KeyError</b>";
    Excerpt excerpt = SampleJobs.keyError("broken-worker-1", 0, true, "KeyError: '<b>lr</b>'");
    ObjectNode stored = Json.object().put("apiVersion", "coxswain.io/v1").put("kind", "FailureLog");
    stored.putObject("metadata").put("name", FailureLog.nameOf(id));
    stored.putArray("first").addPOJO(excerpt.withLog(log, excerpt.error()));
    ours.cluster().post(ApiPaths.collection(FailureLog.KIND, ours.name()), stored);
    String job = "#/jobs/" + ours.name() + "/TFJob/broken";

    BROWSER.open(server.page(), job);
    BROWSER.await(".logs", "pods/log");
    assertThat(BROWSER.texts(".error")).isEmpty();
    BROWSER.click(".logs button");
    BROWSER.await("h1", "Sign in");
    BROWSER.press("made-up", Keys.ENTER);
    BROWSER.await(".refusal", "does not accept");
    BROWSER.click("#cancel");
    BROWSER.await(".logs", "pods/log");

    BROWSER.open(server.page(), "?token=" + ours.cluster().token() + job);
    BROWSER.await(".logs pre", log);
    BROWSER.await(".error", "KeyError at train.py:43", "'<b>lr</b>'", "line 43");
    assertThat(BROWSER.texts("main b")).isEmpty();
    assertThat(BROWSER.evaluate("location.search + location.hash")).isEqualTo(job);
    assertThat(BROWSER.evaluate("document.querySelector('.logs pre').scrollTop > 0"))
        .isEqualTo("true");
    BROWSER.screenshot("logs");
    BROWSER.click("#sign-out");
    BROWSER.await(".logs", "pods/log");
  }

  @Test
  void aUserSignsInWithAKubernetesTokenAndOut() {
    String token = serveAMember();

    BROWSER.open(server.page(), "");
    BROWSER.await("h1", "Sign in");
    BROWSER.press("made-up", Keys.ENTER);
    BROWSER.await(".refusal", "does not accept");
    BROWSER.screenshot("sign-in");
    BROWSER.paste(token);
    BROWSER.press(Keys.ENTER);
    BROWSER.awaitTexts(NAMES, "ours");
    BROWSER.awaitTexts("#user", "Signed in as " + ours.name() + "/member");

    BROWSER.open(server.page(), "#/jobs/ml/TFJob/theirs");
    BROWSER.await(".notice", "Not allowed");
    BROWSER.click("#sign-out");
    BROWSER.await("h1", "Sign in");
    BROWSER.awaitTexts("#user");
    assertThat(BROWSER.evaluate("sessionStorage.length")).isEqualTo("0");
  }

  @Test
  void aTokenMayBePastedWithWhatUsuallySurroundsIt() {
    String token = serveAMember();
    BROWSER.open(server.page(), "");

    for (String form :
        List.of("Bearer %s", " bearer  %s ", "\"Authorization: Bearer %s\"", "'%s'")) {
      BROWSER.click("#token");
      BROWSER.paste(form.formatted(token));
      BROWSER.press(Keys.ENTER);
      BROWSER.awaitTexts(NAMES, "ours");
      BROWSER.click("#sign-out");
    }
    BROWSER.type("#token", "two words");
    BROWSER.press(Keys.ENTER);
    BROWSER.await(".refusal", "one word");
  }

  @Test
  void aNewTabGetsTheTokenFromAnOpenOneAndSigningOutCoversBoth() {
    String token = serveAMember();
    BROWSER.open(server.page(), "?token=" + token);
    BROWSER.awaitTexts(NAMES, "ours");

    BROWSER.openInNewTab(server.page(), "");

    BROWSER.awaitTexts(NAMES, "ours");
    assertThat(BROWSER.evaluate("JSON.stringify(localStorage) + document.cookie"))
        .doesNotContain(token);
    BROWSER.click("#sign-out");
    BROWSER.switchToFirstTab();
    BROWSER.await("h1", "Sign in");
  }

  @Test
  void aTabThatWasAwayDuringASignOutIsSignedOutToo() {
    String token = serveAMember();
    BROWSER.open(server.page(), "?token=" + token);
    BROWSER.awaitTexts(NAMES, "ours");
    BROWSER.open(server.page(), "healthz");
    BROWSER.openInNewTab(server.page(), "?token=" + token);
    BROWSER.click("#sign-out");

    BROWSER.switchToFirstTab();
    BROWSER.open(server.page(), "");

    BROWSER.await("h1", "Sign in");
  }

  @Test
  void theTableFollowsRightsThatAreGrantedOrRevokedThoughNoJobChanges() {
    serve(true);
    server.put(SampleJobs.of(ours.name(), "TFJob", "ours", JobState.RUNNING, ""));
    BROWSER.open(server.page(), "?token=" + ours.account("newcomer"));
    BROWSER.await(".notice", "No jobs that you may see", ":newcomer may not list");

    ours.grant("newcomer", AccessIT.READ_TFJOBS);
    BROWSER.awaitTexts(NAMES, "ours");

    ours.cluster()
        .delete(
            "/apis/rbac.authorization.k8s.io/v1/namespaces/"
                + ours.name()
                + "/rolebindings/newcomer");
    BROWSER.awaitTexts(NAMES);
    BROWSER.await(".notice", "No jobs that you may see");
  }

  @Test
  void inAnEmptyClusterOnlyAUserWithRightsIsToldToSubmitAJob() {
    serve(true);

    BROWSER.open(server.page(), "?token=" + ours.account("stranger"));
    BROWSER.await(".notice", "No jobs that you may see");
    assertThat(BROWSER.texts("main code")).isEmpty();

    BROWSER.open(server.page(), "?token=" + ours.cluster().token());
    BROWSER.await(".notice", "No jobs yet", "kubectl apply");
  }

  @Test
  void aStoredTokenThatIsRefusedIsDroppedAndTheFormSaysWhy() {
    serve(true);

    BROWSER.open(server.page(), "?token=expired");

    BROWSER.await(".refusal", "does not accept");
    assertThat(BROWSER.evaluate("sessionStorage.length")).isEqualTo("0");
  }

  private void serve(boolean needsToken) {
    server = new TestHttpServer(ours.cluster().kubeconfig(), needsToken, TIMINGS);
  }

  /** Serves two jobs, and returns the token of a user who may see one of them. */
  private String serveAMember() {
    serve(true);
    server.put(
        SampleJobs.of(ours.name(), "TFJob", "ours", JobState.RUNNING, ""),
        SampleJobs.of("theirs", JobState.RUNNING, ""));
    return AccessIT.grantedToken(ours, "member", AccessIT.READ_TFJOBS);
  }
}
