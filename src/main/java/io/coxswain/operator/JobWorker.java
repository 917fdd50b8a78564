package io.coxswain.operator;

import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.JobId;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.util.function.Supplier;

/**
 * Searches logs and generates keys away from the event loop. A user's pattern runs in linear time,
 * but on a long log that can still be a second.
 */
public interface JobWorker {
  /**
   * Runs a task, and completes on the caller's event loop. One job's tasks run one at a time and in
   * order, and jobs take turns, so a costly pattern delays only its own job.
   */
  <T> Future<T> run(JobId job, Supplier<T> task);

  /** Returns a worker with threads of its own. The operator's event loop owns it. */
  static JobWorker on(Vertx vertx) {
    int threads = 4;
    WorkerExecutor executor = vertx.createSharedWorkerExecutor("coxswain-jobs", threads);
    FairTaskQueue queue = new FairTaskQueue(threads, 1, 512);
    return new JobWorker() {
      @Override
      public <T> Future<T> run(JobId job, Supplier<T> task) {
        return queue.submit(job.uid(), () -> executor.executeBlocking(task::get, false));
      }
    };
  }
}
