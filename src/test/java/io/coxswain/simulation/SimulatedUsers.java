package io.coxswain.simulation;

import io.coxswain.framework.Framework;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartRequest;
import io.coxswain.text.Json;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Simulates the people who submit, edit and delete jobs, and the controllers that react to them:
 * Kubernetes' garbage collector and a gang scheduler.
 */
final class SimulatedUsers {
  private static final List<String> CHILDREN =
      List.of(
          SimulatedEtcd.PODS,
          SimulatedEtcd.SERVICES,
          SimulatedEtcd.GROUPS,
          SimulatedEtcd.CONFIG_MAPS,
          SimulatedEtcd.SECRETS,
          SimulatedEtcd.CLAIMS);

  private final VirtualClock time;
  private final SimulatedEtcd store;
  private final GroundTruth truth;
  private final SimulatedRuntimes runtimes;

  SimulatedUsers(
      VirtualClock time, SimulatedEtcd store, GroundTruth truth, SimulatedRuntimes runtimes) {
    this.runtimes = runtimes;
    this.time = time;
    this.store = store;
    this.truth = truth;
    store.watch(this::onChange);
  }

  List<JobTruth> jobs() {
    return truth.jobs.values().stream().filter(job -> !job.deleted).toList();
  }

  void submit(String name, Framework framework) {
    JobParameters params = new JobParameters(name, "runtime-" + truth.jobs.size(), framework, time);
    if (params.isTrainJob()) {
      runtimes.publishFor(params);
    }
    ObjectNode job = Json.object().set("spec", JobSpecs.of(params));
    job.putObject("metadata").put("name", name).set("annotations", params.annotations());
    truth.jobs.put(ApiPaths.uidOf(store.create(params.resource(), job)), new JobTruth(params));
  }

  void edit(JobTruth job, Consumer<JobParameters> change) {
    if (job.deleted) {
      return;
    }
    JobParameters params = job.params;
    // The pods of an invalid job get no verdict, so one that is deleted meanwhile goes unobserved.
    truth.lastUnobservedAt = params.invalid ? time.millis() : truth.lastUnobservedAt;
    change.accept(params);
    job.editedAt = time.millis();
    store.update(
        params.resource(),
        params.name,
        next -> {
          ObjectNode metadata =
              next.withObjectProperty("metadata").set("annotations", params.annotations());
          ObjectNode spec = JobSpecs.of(params);
          if (!spec.equals(next.get("spec"))) {
            metadata.put("generation", metadata.path("generation").asLong() + 1);
            next.set("spec", spec);
          }
        });
  }

  /** Asks for the end of the attempt that the job's status shows, whatever state it is in. */
  void requestRestart(JobTruth job) {
    String uid = ApiPaths.uidOf(store.get(job.params.resource(), job.params.name));
    int attempt = job.status.recovery().attempt().number();
    edit(job, params -> params.restartRequest = new RestartRequest(uid, attempt));
  }

  /** Deletes a job and submits another of its name, before the old one's children have gone. */
  void resubmit(JobTruth job) {
    store.delete(job.params.resource(), job.params.name, true);
    submit(job.params.name, job.params.framework);
  }

  /**
   * Creates an object with our labels and another owner, which holds a child's name for a while.
   */
  void occupyChildName(JobTruth job) {
    String resource = time.oneOf(List.of(SimulatedEtcd.PODS, SimulatedEtcd.SERVICES));
    Replica replica = time.oneOf(job.params.replicas());
    JobId id = new JobId(job.params.framework.kind(), "ml", job.params.name, "");
    boolean isJobsService = resource.equals(SimulatedEtcd.SERVICES) && job.params.hasOneService();
    String name = isJobsService ? id.name() : id.nameOf(replica);
    if (store.get(resource, name) == null) {
      ObjectNode unrelated = Json.object();
      ObjectNode metadata = unrelated.putObject("metadata").put("name", name);
      metadata.set("labels", Labels.of(id, replica));
      metadata
          .putArray("ownerReferences")
          .addObject()
          .put("uid", "stranger")
          .put("controller", true);
      removeWithin(60_000, resource, store.create(resource, unrelated));
    }
  }

  private void onChange(SimulatedEtcd.Change change) {
    ObjectNode object = change.object();
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    JobTruth owner = truth.jobs.get(SimulatedEtcd.ownerOf(object));
    if (job != null && change.type() == SimulatedEtcd.Type.DELETED) {
      job.deleted = true;
      for (String resource : CHILDREN) {
        store.list(resource).stream()
            .filter(child -> SimulatedEtcd.ownerOf(child).equals(ApiPaths.uidOf(object)))
            .forEach(child -> collect(resource, child));
      }
    } else if (owner != null && change.type() == SimulatedEtcd.Type.ADDED) {
      if (owner.deleted) {
        collect(change.resource(), object);
      } else if (change.resource().equals(SimulatedEtcd.GROUPS)) {
        whileItExists(
            5000,
            SimulatedEtcd.GROUPS,
            object,
            name ->
                store.update(
                    SimulatedEtcd.GROUPS,
                    name,
                    next -> next.putObject("status").put("phase", "Inqueue")));
      }
    }
  }

  /** The orphan of a dead node stays until an administrator forces it. */
  private void collect(String resource, ObjectNode orphan) {
    whileItExists(10_000, resource, orphan, name -> store.delete(resource, name, false));
    time.after(60_000, () -> removeWithin(1000, resource, orphan));
  }

  private void removeWithin(int millis, String resource, ObjectNode object) {
    whileItExists(millis, resource, object, name -> store.delete(resource, name, true));
  }

  private void whileItExists(
      int maxMillis, String resource, ObjectNode object, Consumer<String> step) {
    String name = ApiPaths.nameOf(object);
    time.after(
        time.delay(maxMillis),
        () -> {
          ObjectNode present = store.get(resource, name);
          if (present != null && ApiPaths.uidOf(present).equals(ApiPaths.uidOf(object))) {
            step.accept(name);
          }
        });
  }
}
