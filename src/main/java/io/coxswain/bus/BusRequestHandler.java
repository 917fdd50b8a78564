package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.operator.Operator;
import io.coxswain.text.Json;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Answers the bus's requests from the cache. This is the only way in from the bus to the operator's
 * event loop, and it can only read.
 */
final class BusRequestHandler {
  private static final Logger LOG = LoggerFactory.getLogger(BusRequestHandler.class);
  private static final int MOST_QUEUED = 1024;

  /** The bus does not know who is asking. */
  private static final FailureLogView NO_LOGS =
      FailureLogView.withheld("The event bus carries no logs. Use the HTTP API.");

  /** The answer is a way to render the reply, which is left to the bus's own loop. */
  private record Question(
      BusRequest request, Future<Void> abandoned, Promise<Supplier<JsonNode>> answer) {}

  private final Context loop;
  private final Operator operator;
  private final RetentionPolicy retention;
  private final JobIndex index;
  private final JobCompletionWaiters waiters;
  private final BoundedQueue<Question> questions = new BoundedQueue<>(MOST_QUEUED);

  /** Must be called on the operator's loop. */
  BusRequestHandler(Context loop, Operator operator, RetentionPolicy retention) {
    this.loop = loop;
    this.operator = operator;
    this.retention = retention;
    this.index = JobIndex.over(operator.cache());
    this.waiters = new JobCompletionWaiters(loop.owner(), operator.cache());
    operator.cache().listen(waiters);
    questions.deliverTo(loop, this::take);
  }

  /**
   * Completes on the caller's context, and fails only with a {@link ReplyException}.
   *
   * @param abandoned completes if the caller leaves, which ends a wait
   */
  Future<JsonObject> ask(
      Context caller, BusAddress address, @Nullable Object body, Future<Void> abandoned) {
    Promise<Supplier<JsonNode>> answer = Promise.promise();
    Promise<Supplier<JsonNode>> returned = Promise.promise();
    answer.future().onComplete(outcome -> caller.runOnContext(unused -> returned.handle(outcome)));
    return Future.succeededFuture()
        .map(unused -> new Question(BusRequest.parse(address, body), abandoned, answer))
        .compose(
            question ->
                questions.offer(question)
                    ? returned.future()
                    : Future.failedFuture(
                        Failure.UNAVAILABLE.because("too many requests are queued; ask again")))
        .map(view -> new JsonObject(Json.write(view.get())))
        .recover(cause -> Future.failedFuture(explained(cause)));
  }

  /** Must be called on the operator's loop. */
  void dismissWaiters() {
    waiters.dismiss();
  }

  /** Rests for as long as it worked, so that no flood gets more than half of the loop's time. */
  private Future<?> take(Question question) {
    long start = System.nanoTime();
    Future.succeededFuture(question).compose(this::answer).onComplete(question.answer());
    return loop.owner().timer(Math.max(1, System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  private Future<Supplier<JsonNode>> answer(Question question) {
    BusRequest request = question.request();
    if (!operator.isServing()) {
      throw Failure.UNAVAILABLE.because("this replica is starting or stopping; ask again");
    }
    if (request instanceof BusRequest.Wait wait) {
      return waiters.untilEnded(wait, question.abandoned()).map(summary -> () -> summary);
    }
    if (request instanceof BusRequest.Get get) {
      Job job =
          operator.cache().job(get.job()).orElseThrow(() -> JobCompletionWaiters.noSuchJob(get.job()));
      List<ChildResource> children = operator.cache().children(get.job());
      return Future.succeededFuture(() -> JobView.detail(job, children, retention, NO_LOGS));
    }
    JobIndex.Page page = index.select(((BusRequest.Page) request).query(), job -> true);
    return Future.succeededFuture(page::toJson);
  }

  private static ReplyException explained(Throwable cause) {
    if (cause instanceof ReplyException reply) {
      return reply;
    }
    LOG.error("Cannot answer a request from the event bus", cause);
    return Failure.INTERNAL.because("the operator failed to answer; its log says why");
  }
}
