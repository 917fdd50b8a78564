package io.coxswain.bus;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.bus.BusAddress.EventType;
import io.coxswain.cache.JobChange;
import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.view.SampleJobs;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleEventTest {
  private final SampleJob sample = SampleJob.workers(2, "ExitCode");
  private Job last = sample.read();

  @Test
  void eachStepInAJobsLifeGivesOneEvent() {
    JobScenario scenario = sample.submit();
    assertThat(newEvents(scenario)).containsExactly(EventType.CREATED);
    assertThat(newEvents(scenario.runAll())).containsExactly(EventType.RUNNING);
    assertThat(newEvents(scenario.after("1h"))).isEmpty();
    assertThat(newEvents(scenario.exit("worker-1", 137))).containsExactly(EventType.RESTARTING);
    assertThat(newEvents(scenario.after("1m").runAll())).containsExactly(EventType.RUNNING);
    assertThat(newEvents(scenario.edit(job -> job.runPolicy("suspend", true))))
        .containsExactly(EventType.SUSPENDED);
    assertThat(newEvents(scenario.edit(job -> job.runPolicy("suspend", false)).runAll()))
        .containsExactly(EventType.RUNNING);
    assertThat(newEvents(scenario.exit("worker-0", 0))).isEmpty();
    assertThat(newEvents(scenario.exit("worker-1", 0))).containsExactly(EventType.SUCCEEDED);
  }

  @Test
  void aSecondRestartGivesAnEventAlthoughTheStateIsUnchanged() {
    JobScenario scenario = sample.start();
    newEvents(scenario.exit("worker-1", 137));

    assertThat(newEvents(scenario.exit("worker-0", 137))).containsExactly(EventType.RESTARTING);
  }

  @Test
  void anInvalidJobIsCreatedAndThenFails() {
    SampleJob invalid = sample.setting("recovery", "sometimes");

    assertThat(newEvents(invalid.submit())).containsExactly(EventType.CREATED, EventType.FAILED);
  }

  @Test
  void aJobThatMerelyEntersTheCacheGivesNoEvent() {
    assertThat(LifecycleEvent.of(new JobChange(null, sample.start().job()))).isEmpty();
  }

  @Test
  void aResizeNamesTheRoleAndHasEveryPublishedField() {
    JobScenario scenario = sample.start();
    Job before = scenario.job();
    Job after = scenario.edit(job -> job.role("Worker", "replicas", 3)).job();

    LifecycleEvent event = LifecycleEvent.of(new JobChange(before, after)).get(0);

    assertThat(event.type()).isEqualTo(EventType.SCALED);
    assertThat(event.cause()).isEqualTo("Worker went from 2 to 3.");
    assertThat(event.toJson().fieldNames()).containsExactlyElementsOf(BusAddress.EVENTS.fields());
  }

  @Test
  void aFailedEventTellsAMissedDeadlineFromExhaustedRetries() {
    Job running = sample.start().job();

    assertThat(lastEvent(running, SampleJobs.pastItsDeadline().job()).getMap())
        .containsEntry("type", "failed")
        .containsEntry("reason", "DeadlineExceeded");
    assertThat(lastEvent(running, SampleJobs.outOfRetries().job()).getMap())
        .containsEntry("type", "failed")
        .containsEntry("reason", "BackoffLimitExceeded");
  }

  @Test
  void aDeletedEventHasNoReasonButItsJobDoes() {
    JsonObject event = lastEvent(SampleJobs.pastItsDeadline().job(), null);

    assertThat(event.getMap()).containsEntry("type", "deleted").containsEntry("reason", null);
    assertThat(event.getJsonObject("job").getString("reason")).isEqualTo("DeadlineExceeded");
  }

  @ParameterizedTest
  @CsvSource({
    "RUNNING, RUNNING, restarting running",
    "RUNNING, FAILED, restarting failed",
    "RESTARTING, RESTARTING, restarting",
    "PENDING, PENDING, restarting"
  })
  void aKubeletsRestartIsFollowedByTheJobsPresentState(
      JobState before, JobState after, String types) {
    List<LifecycleEvent> events =
        LifecycleEvent.of(
            new JobChange(
                SampleJobs.restartedInPlace(before, 1), SampleJobs.restartedInPlace(after, 2)));

    assertThat(events).map(event -> event.type().text()).containsExactly(types.split(" ", -1));
    assertThat(events.get(0).toJson().getMap())
        .containsEntry("reason", "PythonException")
        .containsEntry("cause", "Pod j-worker-1 failed: KeyError at train.py:43");
  }

  private static JsonObject lastEvent(Job before, Job after) {
    List<LifecycleEvent> events = LifecycleEvent.of(new JobChange(before, after));
    return events.get(events.size() - 1).toJson();
  }

  private List<EventType> newEvents(JobScenario scenario) {
    JobChange change = new JobChange(last, scenario.job());
    last = scenario.job();
    return LifecycleEvent.of(change).stream().map(LifecycleEvent::type).toList();
  }
}
