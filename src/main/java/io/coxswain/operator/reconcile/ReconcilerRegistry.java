package io.coxswain.operator.reconcile;

import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.LogActivityReader;
import io.coxswain.plan.Planner;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each of our jobs that has work a verticle of its own, and wakes it over the event bus. */
public final class ReconcilerRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcilerRegistry.class);
  private static final DeliveryOptions LOCAL = new DeliveryOptions().setLocalOnly(true);

  private final Vertx vertx;
  private final OperatorContext operator;
  private final LogActivityReader logs;
  private final FailureLogClient failureLogs;
  private final Predicate<JobKey> owned;
  private final BooleanSupplier seesPods;
  private final Set<String> deployed = new HashSet<>();
  private ReconcileListener listener = (waited, took, failed) -> {};

  public ReconcilerRegistry(
      Vertx vertx,
      OperatorContext operator,
      FailureLogClient failureLogs,
      Predicate<JobKey> owned,
      BooleanSupplier seesPods) {
    this.vertx = vertx;
    this.operator = operator;
    this.logs = new LogActivityReader(operator);
    this.failureLogs = failureLogs;
    this.owned = owned;
    this.seesPods = seesPods;
  }

  public void onPass(ReconcileListener only) {
    listener = only;
  }

  public int count() {
    return deployed.size();
  }

  public boolean serves(JobId job) {
    return deployed.contains(job.uid());
  }

  /** A verticle whose job is gone, tidy or another replica's finds that out, and retires. */
  public void wake(JobId id) {
    if (serves(id)) {
      // Published, since one that is retiring may still share the address.
      vertx.eventBus().publish(ReconcilerVerticle.addressOf(id.uid()), System.nanoTime(), LOCAL);
    } else if (operator.cache().job(id.uid()).filter(this::needsUs).isPresent()) {
      deploy(id);
    }
  }

  private boolean needsUs(Job job) {
    JobKey key = job.id().key();
    return owned.test(key)
        && Planner.hasWork(job, job.isFinished() ? operator.cache().children(key) : List.of());
  }

  private void deploy(JobId id) {
    deployed.add(id.uid());
    vertx
        .deployVerticle(
            new ReconcilerVerticle(
                operator,
                logs,
                failureLogs,
                id,
                this::needsUs,
                seesPods,
                () -> deployed.remove(id.uid()),
                listener))
        .onFailure(
            cause -> {
              deployed.remove(id.uid());
              LOG.error("Cannot start reconciling {}", id, cause);
            });
  }
}
