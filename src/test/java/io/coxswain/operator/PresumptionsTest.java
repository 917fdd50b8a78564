package io.coxswain.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Sample;
import io.coxswain.fixture.Scene;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Job;
import io.coxswain.job.Nodes;
import io.coxswain.kube.Api;
import io.coxswain.kube.Cache;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Timers;
import io.coxswain.kube.WriteWindow;
import io.coxswain.plan.Observed;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PresumptionsTest {
  private static final Observed NOTHING =
      new Observed(List.of(), Nodes.UNKNOWN, Map.of(), Map.of(), null);

  private final Scene scene = Sample.workers(2, "ExitCode").gang().start();
  private final JsonNode oldPod = scene.manifest("worker-0");

  @Test
  void aGangsNextAttemptWaitsForAPodThatOnlyTheServerKnows() {
    assertThat(mayBegin(Reply.of(200, "{\"items\": [" + oldPod + "]}"))).isFalse();
  }

  @Test
  void itWaitsWhileTheServerCannotSay() {
    assertThat(mayBegin(Reply.of(500, "etcd is busy"))).isFalse();
  }

  @Test
  void itWaitsWhileTheAnswerCannotBeRead() {
    assertThat(mayBegin(Reply.of(200, "{\"items\": [{"))).isFalse();
  }

  @Test
  void itBeginsOnceTheServerListsNone() {
    assertThat(mayBegin(Reply.of(200, "{\"items\": []}"))).isTrue();
  }

  @Test
  void itDoesNotBeginInThePassThatEndsTheLast() {
    Plan plan = Planner.plan(scene.job(), NOTHING, Scene.START);

    assertThat(plan.status().ledger().attempt().number()).isEqualTo(1);
    assertThat(plan.actions()).noneMatch(action -> action.kind() == ChildKind.POD);
  }

  /** Plans a gang in mid-restart as a replica would whose cache shows none of its pods yet. */
  private boolean mayBegin(Reply list) {
    Job job = scene.slowToStop("worker-0").exit("worker-1", 137).job();
    Plan plan = Planner.plan(job, NOTHING, Scene.START);
    assertThat(plan.actions()).anyMatch(action -> action.kind() == ChildKind.POD);

    Api api = request -> Future.succeededFuture(list);
    Timers timers = (delay, task) -> {};
    WriteWindow window = new WriteWindow(api, timers, 4, key -> true);
    Engine engine =
        new Engine(
            new Cache(),
            () -> Nodes.UNKNOWN,
            Map::of,
            api,
            window,
            timers,
            Clock.systemUTC(),
            new Takeover());
    return new Presumptions(engine, job.id()).hold(plan, List.of()).result();
  }
}
