package io.coxswain.simulation;

import io.coxswain.framework.Framework;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.text.Json;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The people who submit, edit and delete jobs, and Kubernetes' own controllers behind them. */
final class Users {
  private final Timeline time;
  private final Store store;
  private final GroundTruth truth;

  Users(Timeline time, Store store, GroundTruth truth) {
    this.time = time;
    this.store = store;
    this.truth = truth;
    store.watch(this::notice);
  }

  List<JobTruth> jobs() {
    return truth.jobs.values().stream().filter(job -> !job.deleted).toList();
  }

  void submit(String name, Framework framework) {
    JobRequest wish = new JobRequest(name, framework, time);
    ObjectNode job = Json.object().set("spec", wish.spec());
    job.putObject("metadata").put("name", name).set("annotations", wish.annotations());
    truth.jobs.put(ApiPaths.uidOf(store.create(wish.resource(), job)), new JobTruth(wish));
  }

  void edit(JobTruth job, Consumer<JobRequest> change) {
    if (job.deleted) {
      return;
    }
    JobRequest wish = job.wish;
    // While a job is invalid nothing is judged, and a failed pod that goes meanwhile is forgotten.
    truth.blindAt = wish.invalid ? time.millis() : truth.blindAt;
    change.accept(wish);
    job.editedAt = time.millis();
    store.update(
        wish.resource(),
        wish.name,
        next -> {
          ObjectNode metadata =
              next.withObjectProperty("metadata").set("annotations", wish.annotations());
          if (!wish.spec().equals(next.get("spec"))) {
            metadata.put("generation", metadata.path("generation").asLong() + 1);
            next.set("spec", wish.spec());
          }
        });
  }

  /** Deletes a job and submits another of its name, before the old one's children have gone. */
  void resubmit(JobTruth job) {
    store.delete(job.wish.resource(), job.wish.name, true);
    submit(job.wish.name, job.wish.framework);
  }

  /** For a while, something with our labels and another owner holds a name that a job needs. */
  void squat(JobTruth job) {
    String resource = time.oneOf(List.of(Store.PODS, Store.SERVICES));
    Replica replica = time.oneOf(job.wish.replicas());
    JobId id = new JobId(job.wish.framework.kind(), "ml", job.wish.name, "");
    if (store.get(resource, id.nameOf(replica)) == null) {
      ObjectNode stranger = Json.object();
      ObjectNode metadata = stranger.putObject("metadata").put("name", id.nameOf(replica));
      metadata.set("labels", Labels.of(id, replica));
      metadata
          .putArray("ownerReferences")
          .addObject()
          .put("uid", "stranger")
          .put("controller", true);
      removeWithin(60_000, resource, store.create(resource, stranger));
    }
  }

  private void notice(Store.Change change) {
    ObjectNode object = change.object();
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    JobTruth owner = truth.jobs.get(Store.ownerOf(object));
    if (job != null && change.type() == Store.Type.DELETED) {
      job.deleted = true;
      for (String resource : List.of(Store.PODS, Store.SERVICES, Store.GROUPS)) {
        store.list(resource).stream()
            .filter(child -> Store.ownerOf(child).equals(ApiPaths.uidOf(object)))
            .forEach(child -> collect(resource, child));
      }
    } else if (owner != null && change.type() == Store.Type.ADDED) {
      if (owner.deleted) {
        collect(change.resource(), object);
      } else if (change.resource().equals(Store.GROUPS)) {
        whileItExists(
            5000,
            Store.GROUPS,
            object,
            name ->
                store.update(
                    Store.GROUPS, name, next -> next.putObject("status").put("phase", "Inqueue")));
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
      int mostMillis, String resource, ObjectNode object, Consumer<String> step) {
    String name = ApiPaths.nameOf(object);
    time.after(
        time.delay(mostMillis),
        () -> {
          ObjectNode present = store.get(resource, name);
          if (present != null && ApiPaths.uidOf(present).equals(ApiPaths.uidOf(object))) {
            step.accept(name);
          }
        });
  }
}
