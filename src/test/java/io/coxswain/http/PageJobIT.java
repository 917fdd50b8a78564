package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.view.SampleJobs;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests a job's overview. */
@MostlyWaits
class PageJobIT {
  @RegisterExtension static final Browser BROWSER = Browser.shared();
  private static final String NAMES = ".row a";
  private static final String JOB = "#/jobs/ml/TFJob/j";
  private static final String EVENTS = ".timeline strong";

  private final TestHttpServer server = new TestHttpServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void progressWarningsAndAKubeletsRestartsAreShown() {
    server.put(
        SampleJobs.withRecovery(
            JobState.RUNNING,
            """
            {'progress': {'step': 40, 'total': 9040, 'epoch': 0, 'stepsPerSecond': 2, 'time': '%s'},
             'warnings': ['The loss has been NaN since step 30']}
            """
                .formatted(Instant.now())));
    BROWSER.open(server.page(), "");
    BROWSER.await(".row", "step 40 of 9,040, epoch 0, 2.0 steps/s, 1h ", "left in this epoch");
    BROWSER.screenshot("progress-table");
    BROWSER.click(NAMES);
    BROWSER.await(".facts", "step 40 of 9,040", "left in this epoch");
    BROWSER.await(".warning", "NaN since step 30");
    BROWSER.screenshot("progress");

    server.put(SampleJobs.restartedInPlace(JobState.FAILED, 2));

    BROWSER.await(".facts", "2 of 2 (container restarts)");
    BROWSER.await(
        ".timeline", "Container tensorflow of j-worker-1 restarted at step 5, using a retry");
  }

  @Test
  void aJobThatIsDeletedWhileOpenStaysAndIsNotReplacedByANewOneOfItsName() {
    Job first =
        PageJobs.named(SampleJobs.of("j", JobState.FAILED, "The first cause"), "j", "first");
    server.put(first);
    BROWSER.open(server.page(), JOB);
    BROWSER.await(".cause", "The first cause");

    server.remove(first);
    BROWSER.await("[role=status] .warning", "has been deleted", "No history is configured");
    BROWSER.awaitTexts(".title .badge", "Failed", "Deleted");
    BROWSER.awaitTexts("#connection", "");

    server.put(
        PageJobs.named(SampleJobs.of("j", JobState.RUNNING, "The second cause"), "j", "second"));
    BROWSER.await("[role=status] .warning", "A new job has had its name");
    BROWSER.awaitTexts(".cause", "The first cause");

    BROWSER.click("#successor");
    BROWSER.awaitTexts(".cause", "The second cause");
    BROWSER.awaitTexts(".warning");

    BROWSER.open(server.page(), JOB + "?uid=first");
    BROWSER.await(".notice", "no longer exists", "Show the new job");
  }

  @Test
  void aRefreshKeepsSelectedText() {
    server.put(SampleJobs.of("j", JobState.RUNNING, "Waiting for 3 pods"));
    BROWSER.open(server.page(), JOB);
    BROWSER.await(".cause", "3 pods");
    BROWSER.select(".cause", "Waiting".length());

    server.put(SampleJobs.of("j", JobState.PENDING, "Waiting for 2 pods"));

    BROWSER.await(".cause", "2 pods");
    assertThat(BROWSER.evaluate("getSelection().toString()")).isEqualTo("Waiting");
  }

  @Test
  void theTimelineHasEveryAttemptsStartAndTheSuspensions() {
    JobScenario scenario = SampleJob.workers(2, "ExitCode").gang().start().after("1m");
    scenario.exit("worker-1", 137).after("5m").runAll().after("1m");
    scenario.edit(job -> job.runPolicy("suspend", true)).after("1h");
    server.show(scenario.edit(job -> job.runPolicy("suspend", false)).runAll());

    BROWSER.open(server.page(), JOB);

    BROWSER.awaitTexts(
        EVENTS,
        "Created",
        "Attempt 0 began",
        "Restart in attempt 0, using a retry",
        "Attempt 1 began",
        "Suspended",
        "Resumed",
        "Attempt 2 began");
  }

  @Test
  void aJobThatWasCreatedSuspendedBeginsAfterItIsResumed() {
    JobScenario scenario = SampleJob.workers(1, "Never").runPolicy("suspend", true).submit();
    server.show(scenario.after("1h").edit(job -> job.runPolicy("suspend", false)).runAll());

    BROWSER.open(server.page(), JOB);

    BROWSER.awaitTexts(EVENTS, "Created", "Suspended", "Resumed", "Attempt 0 began");
  }

  @Test
  void theTimelineSaysHowManyRestartsItLacks() {
    server.put(SampleJobs.restartedInPlace(JobState.RUNNING, 13));

    BROWSER.open(server.page(), JOB);

    BROWSER.await(".events .hint", "3 earlier restarts are not shown");
    assertThat(BROWSER.texts(EVENTS)).filteredOn(title -> title.contains("restarted")).hasSize(10);
  }

  @Test
  void theTimelineKeepsItsOrderWhenClocksDisagree() {
    server.put(
        SampleJobs.withRecovery(
            JobState.FAILED,
            """
            {'restarts': 1, 'attempt': {'number': 1, 'startTime': '%s'},
             'history': [{'time': '%s', 'attempt': 0, 'attemptStartTime': '%s'}]}
            """
                .formatted(
                    JobScenario.START.plusSeconds(1),
                    JobScenario.START.plusSeconds(2),
                    JobScenario.START.plusSeconds(3))));

    BROWSER.open(server.page(), JOB);

    BROWSER.awaitTexts(
        EVENTS,
        "Created",
        "Attempt 0 began",
        "Restart in attempt 0, at no cost",
        "Attempt 1 began",
        "Failed");
  }

  @Test
  void theCulpritIsSelectedAndNotAVictimThatComesBeforeIt() {
    JobScenario scenario = SampleJob.workers(3, "Never").gang().start().after("1m");
    server.show(
        scenario
            .unseen(pods -> pods.exit("worker-2", 3).after("5s").exit("worker-0", 1))
            .after("5m"));

    BROWSER.open(server.page(), JOB);

    BROWSER.await(".replica", "j-worker-2", "Caused the failure", "exit code 3");
    BROWSER.awaitTexts(".grid [data-state=Failed]", "0", "2");
  }

  @Test
  void aFailedInitContainerIsNamedWithItsExitCode() {
    server.show(
        SampleJob.workers(1, "Never")
            .alone()
            .submit()
            .kubelet(
                "worker-0",
                pod ->
                    pod.initEnds("fetch-data", 7)
                        .waiting("PodInitializing", "")
                        .phase(PodState.Phase.FAILED)));

    BROWSER.open(server.page(), JOB);

    BROWSER.await(".replica", "init container fetch-data · exit code 7 · Error");
  }

  @Test
  void aReplicaWhosePodWasCleanedUpKeepsItsNameAndCause() {
    JobScenario failed =
        SampleJob.workers(2, "Never")
            .alone()
            .runPolicy("cleanPodPolicy", "'All'")
            .start()
            .exit("worker-1", 3)
            .after("5m");
    assertThat(failed.pods()).isEmpty();
    server.show(failed);

    BROWSER.open(server.page(), JOB);

    BROWSER.await(".replica", "j-worker-1", "pod has been deleted", "node-worker-1", "exit code 3");
    BROWSER.click("#replica-Worker-0");
    BROWSER.await(".replica", "j-worker-0", "pod has been deleted");
  }
}
