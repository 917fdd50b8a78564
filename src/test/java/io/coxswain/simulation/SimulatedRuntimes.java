package io.coxswain.simulation;

import io.coxswain.model.observed.ObjectReference;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** Simulates the administrator who publishes, edits and deletes the runtimes of TrainJobs. */
final class SimulatedRuntimes {
  private final VirtualClock time;
  private final SimulatedEtcd store;

  SimulatedRuntimes(VirtualClock time, SimulatedEtcd store) {
    this.time = time;
    this.store = store;
  }

  /** A job may be submitted minutes before its runtime. */
  void publishFor(JobParameters params) {
    if (time.chance(70)) {
      publish(params);
    } else {
      time.after(time.delay(200_000), () -> publish(params));
    }
  }

  void editOrDelete(JobParameters params) {
    if (exists(params.runtime) && time.chance(40)) {
      store.delete(params.runtime.kind().plural(), params.runtime.name(), true);
    } else {
      publish(params);
    }
  }

  /** Brings a runtime back if it was deleted before its job had a snapshot. */
  void restoreIfAwaited(JobTruth job) {
    if (job.params.isTrainJob() && job.firstSnapshot.isEmpty()) {
      publish(job.params);
    }
  }

  private void publish(JobParameters params) {
    String resource = params.runtime.kind().plural();
    ObjectNode spec = JobSpecs.runtime(params, "runtime:" + store.version());
    if (exists(params.runtime)) {
      store.update(resource, params.runtime.name(), next -> next.set("spec", spec));
    } else {
      ObjectNode runtime = Json.object().set("spec", spec);
      runtime.putObject("metadata").put("name", params.runtime.name());
      store.create(resource, runtime);
    }
  }

  private boolean exists(ObjectReference runtime) {
    return store.get(runtime.kind().plural(), runtime.name()) != null;
  }
}
