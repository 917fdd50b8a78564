package io.coxswain.simulation;

import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import io.coxswain.operator.Scheduler;
import io.coxswain.simulation.SimulatedApiServer.Call;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Simulates one operator process, and the unreliable network between it and the API server. */
final class OperatorProcess {
  /** The longest that a watch lags or that a request takes to arrive. */
  static final int MAX_LAG_MILLIS = 8000;

  private final Simulation simulation;
  private final VirtualClock time;
  private final SimulatedOperator operator;
  private final Map<String, Watch> watches = new TreeMap<>();
  private boolean alive = true;
  private int writesToCrash = -1;

  /** Delivers the changes of one resource in order, but late and out of step with other watches. */
  private final class Watch {
    final String resource;
    final ResourceHandler handler;
    long busyUntil;
    boolean cut;

    Watch(String resource, ResourceHandler handler) {
      this.resource = resource;
      this.handler = handler;
    }

    void list() {
      List<ObjectNode> objects = simulation.store.list(resource);
      objects.forEach(object -> handler.put(shown(object), false));
      handler.retain(
          objects.stream().map(ApiPaths::uidOf).collect(toSet()), simulation.store.version());
      simulation.truth.lastUnobservedAt = time.millis();
      cut = false;
    }

    void deliver(SimulatedEtcd.Change change) {
      if (cut || simulation.sabotage.drops(change)) {
        return;
      }
      afterEarlierEvents(
          time.delay(simulation.isInjectingFaults() && time.chance(15) ? MAX_LAG_MILLIS : 30),
          () -> {
            handler.put(shown(change.object()), true);
            if (change.type() == SimulatedEtcd.Type.DELETED
                || simulation.sabotage.takesForGone(change)) {
              handler.remove(ApiPaths.uidOf(change.object()));
            }
          });
    }

    ObjectNode shown(ObjectNode object) {
      return simulation.sabotage.shown(resource, object, simulation.store);
    }

    void afterEarlierEvents(long delay, Runnable step) {
      busyUntil = Math.max(busyUntil, time.millis() + delay);
      whileAlive(busyUntil - time.millis(), step);
    }
  }

  /** Runs the operator's tasks on the virtual clock, until the process crashes. */
  private final class ProcessScheduler implements Scheduler {
    /** It takes a millisecond, so that responses and watch events can come between two tasks. */
    @Override
    public void execute(Runnable task) {
      whileAlive(1, task);
    }

    @Override
    public Timer schedule(long millis, Runnable task) {
      return whileAlive(millis, task)::cancel;
    }
  }

  OperatorProcess(Simulation simulation, Framework framework, JobDefaults defaults) {
    this.simulation = simulation;
    this.time = simulation.time;
    Scheduler scheduler = new ProcessScheduler();
    operator =
        new SimulatedOperator(
            this::send,
            (namespace, pod, container, previous) ->
                simulation.logs.tail(scheduler, pod, previous).map(simulation.sabotage::shownLog),
            scheduler,
            simulation.sabotage.clock(time),
            defaults,
            simulation.checker::onPass);
    follow(framework.kind().plural(), operator.handlerOf(framework));
    follow(SimulatedEtcd.PODS, operator.handlerOf(ChildKind.POD));
    follow(SimulatedEtcd.SERVICES, operator.handlerOf(ChildKind.SERVICE));
    follow(SimulatedEtcd.GROUPS, operator.handlerOf(ChildKind.VOLCANO_GROUP));
    if (framework.otherChildKinds().contains(ChildKind.CONFIG_MAP)) {
      follow(SimulatedEtcd.CONFIG_MAPS, operator.handlerOf(ChildKind.CONFIG_MAP));
    }
    follow(SimulatedEtcd.NODES, operator.nodes());
    simulation.store.watch(
        change -> {
          if (alive && watches.containsKey(change.resource())) {
            watches.get(change.resource()).deliver(change);
          }
        });
  }

  void serve() {
    operator.serve();
  }

  /**
   * Crashes just as one of its next writes leaves. That write, and others in flight, still land.
   */
  void crashWithin(int writes) {
    writesToCrash = writes;
    whileAlive(5000, this::crash);
  }

  /** Makes a watch miss events, and then catch up with a list. */
  void expireWatch() {
    Watch watch = time.oneOf(List.copyOf(watches.values()));
    if (!watch.cut) {
      watch.cut = true;
      watch.afterEarlierEvents(time.delay(MAX_LAG_MILLIS), watch::list);
    }
  }

  private void follow(String resource, ResourceHandler handler) {
    Watch watch = new Watch(resource, handler);
    watches.put(resource, watch);
    watch.list();
  }

  private void crash() {
    alive = false;
    simulation.replaceOperator();
  }

  private Future<ApiResponse> send(ApiRequest request) {
    Promise<ApiResponse> reply = Promise.promise();
    if (!alive) {
      return reply.future();
    }
    Call call = Call.of(request, time.millis());
    simulation.sabotage.alter(call);
    Consumer<ApiResponse> answer =
        outcome ->
            whileAlive(
                time.delay(50),
                () -> reply.complete(simulation.sabotage.shownResponse(call, outcome)));
    ApiResponse lost = ApiResponse.of(ApiResponse.NO_ANSWER, "no answer");
    switch (simulation.isInjectingFaults() ? time.between(0, 59) : -1) {
      case 0 -> answer.accept(ApiResponse.of(500, "etcd is busy"));
      case 1 ->
          answer.accept(new ApiResponse(429, Buffer.buffer("slow down"), Duration.ofSeconds(2)));
      case 2 -> answer.accept(ApiResponse.of(403, "exceeded quota"));
      case 3, 4 -> arrive(call, 50, unused -> answer.accept(lost));
      case 5, 6 -> {
        answer.accept(lost);
        arrive(call, MAX_LAG_MILLIS, unused -> {});
      }
      case 7, 8 -> arrive(call, MAX_LAG_MILLIS, answer);
      default -> arrive(call, 50, answer);
    }
    if (call.isWrite() && writesToCrash-- == 0) {
      crash();
    }
    return reply.future();
  }

  private void arrive(Call call, int maxMillis, Consumer<ApiResponse> outcome) {
    time.after(time.delay(maxMillis), () -> outcome.accept(simulation.api.answer(call)));
  }

  private VirtualClock.Step whileAlive(long delay, Runnable step) {
    return time.after(
        delay,
        () -> {
          if (alive) {
            step.run();
          }
        });
  }
}
