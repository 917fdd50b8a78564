package io.coxswain.simulation;

import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import io.coxswain.operator.reconcile.SimulatedOperator;
import io.coxswain.simulation.ModelApi.Call;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** One operator, and the unreliable network between it and the model. */
final class OperatorProcess {
  /** No watch lags, and no request is on its way, for longer than this. */
  static final int LONGEST_LAG = 8000;

  private final History world;
  private final Timeline time;
  private final SimulatedOperator operator;
  private final Map<String, Feed> feeds = new TreeMap<>();
  private boolean alive = true;
  private int writesToCrash = -1;

  /** One watch: in order, but behind the server and out of step with the other watches. */
  private final class Feed {
    final String resource;
    final ResourceHandler handler;
    long busyUntil;
    boolean cut;

    Feed(String resource, ResourceHandler handler) {
      this.resource = resource;
      this.handler = handler;
    }

    void list() {
      List<ObjectNode> objects = world.store.list(resource);
      objects.forEach(object -> handler.put(world.sabotage.shown(resource, object), false));
      handler.retain(objects.stream().map(ApiPaths::uidOf).collect(toSet()), world.store.version());
      world.truth.blindAt = time.millis();
      cut = false;
    }

    void deliver(Store.Change change) {
      if (cut || world.sabotage.drops(change)) {
        return;
      }
      afterTheRest(
          time.delay(world.isStormy() && time.chance(15) ? LONGEST_LAG : 30),
          () -> {
            handler.put(world.sabotage.shown(resource, change.object()), true);
            if (change.type() == Store.Type.DELETED || world.sabotage.takesForGone(change)) {
              handler.remove(ApiPaths.uidOf(change.object()));
            }
          });
    }

    void afterTheRest(long delay, Runnable step) {
      busyUntil = Math.max(busyUntil, time.millis() + delay);
      whileAlive(busyUntil - time.millis(), step);
    }
  }

  OperatorProcess(History world, Framework framework, JobDefaults defaults) {
    this.world = world;
    this.time = world.time;
    operator =
        new SimulatedOperator(
            this::send,
            (delay, task) -> whileAlive(Timers.millis(delay), task),
            world.sabotage.clock(time),
            defaults,
            world.judge::threw);
    follow(framework.kind().plural(), operator.sinkOf(framework));
    follow(Store.PODS, operator.sinkOf(ChildKind.POD));
    follow(Store.SERVICES, operator.sinkOf(ChildKind.SERVICE));
    follow(Store.GROUPS, operator.sinkOf(ChildKind.VOLCANO_GROUP));
    follow(Store.NODES, operator.nodes());
    world.store.watch(
        change -> {
          if (alive) {
            feeds.get(change.resource()).deliver(change);
          }
        });
  }

  void serve() {
    operator.serve();
  }

  /** Dies as one of its next writes leaves. That write, and others on their way, still land. */
  void crashWithin(int writes) {
    writesToCrash = writes;
    whileAlive(5000, this::crash);
  }

  /** A watch misses events, and catches up with a list. */
  void expireWatch() {
    Feed feed = time.oneOf(List.copyOf(feeds.values()));
    if (!feed.cut) {
      feed.cut = true;
      feed.afterTheRest(time.delay(LONGEST_LAG), feed::list);
    }
  }

  private void follow(String resource, ResourceHandler handler) {
    Feed feed = new Feed(resource, handler);
    feeds.put(resource, feed);
    feed.list();
  }

  private void crash() {
    alive = false;
    world.replaceOperator();
  }

  private Future<ApiResponse> send(ApiRequest request) {
    Promise<ApiResponse> reply = Promise.promise();
    if (!alive) {
      return reply.future();
    }
    Call call = Call.of(request, time.millis());
    world.sabotage.alter(call);
    Consumer<ApiResponse> answer =
        outcome -> whileAlive(time.delay(50), () -> reply.complete(outcome));
    ApiResponse lost = ApiResponse.of(ApiResponse.NO_ANSWER, "no answer");
    switch (world.isStormy() ? time.between(0, 59) : -1) {
      case 0 -> answer.accept(ApiResponse.of(500, "etcd is busy"));
      case 1 ->
          answer.accept(new ApiResponse(429, Buffer.buffer("slow down"), Duration.ofSeconds(2)));
      case 2 -> answer.accept(ApiResponse.of(403, "exceeded quota"));
      case 3, 4 -> arrive(call, 50, unheard -> answer.accept(lost));
      case 5, 6 -> {
        answer.accept(lost);
        arrive(call, LONGEST_LAG, unheard -> {});
      }
      case 7, 8 -> arrive(call, LONGEST_LAG, answer);
      default -> arrive(call, 50, answer);
    }
    if (call.isWrite() && writesToCrash-- == 0) {
      crash();
    }
    return reply.future();
  }

  private void arrive(Call call, int mostMillis, Consumer<ApiResponse> outcome) {
    time.after(time.delay(mostMillis), () -> outcome.accept(world.api.answer(call)));
  }

  private void whileAlive(long delay, Runnable step) {
    time.after(
        delay,
        () -> {
          if (alive) {
            step.run();
          }
        });
  }
}
