package io.coxswain.cache;

import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.Job;
import io.coxswain.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Decodes what the watch on one kind of job finds, and stores it in the cache.
 *
 * <p>The jobs of namespaces that are not served stay out of the cache, so that nothing acts on them
 * or shows them. They are kept here, so that a namespace can move in without another list. The
 * operator's event loop owns it.
 */
public final class JobWatchHandler implements ResourceHandler {
  public static final FieldFilter FIELDS =
      FieldFilter.of(
          "metadata.generation",
          "metadata.creationTimestamp",
          "metadata.deletionTimestamp",
          "metadata.labels",
          "metadata.annotations",
          "metadata.ownerReferences.apiVersion",
          "metadata.ownerReferences.kind",
          "spec",
          "status");

  private final JobCache cache;
  private final Framework framework;
  private final JobDefaults defaults;
  private final Predicate<String> isServed;
  private final Map<String, Job> unservedByUid = new HashMap<>();

  public JobWatchHandler(JobCache cache, Framework framework, JobDefaults defaults) {
    this(cache, framework, defaults, namespace -> true);
  }

  public JobWatchHandler(
      JobCache cache, Framework framework, JobDefaults defaults, Predicate<String> isServed) {
    this.cache = cache;
    this.framework = framework;
    this.defaults = defaults;
    this.isServed = isServed;
  }

  /** Moves jobs into or out of the cache, after these namespaces began or ceased to be served. */
  public void namespacesMoved(Set<String> namespaces) {
    Set<String> movedOut = namespaces.stream().filter(isServed.negate()).collect(toSet());
    cache
        .release(framework.kind(), movedOut)
        .forEach(job -> unservedByUid.put(job.id().uid(), job));
    List<Job> movedIn =
        unservedByUid.values().stream().filter(job -> isServed.test(job.id().namespace())).toList();
    for (Job job : movedIn) {
      unservedByUid.remove(job.id().uid());
      cache.put(job);
    }
  }

  @Override
  public void beginList() {
    cache.beginList(framework.kind());
  }

  @Override
  public void put(JsonNode manifest, boolean fromWatch) {
    String uid = ApiPaths.uidOf(manifest);
    // A list can skip versions, so only a watch event can be taken for the result of a write.
    Supplier<Job> decoder =
        () ->
            cache
                .job(uid)
                .filter(known -> fromWatch)
                .flatMap(known -> cache.statusWrites().resultIn(manifest, known))
                .orElseGet(() -> JobReader.read(framework, manifest, defaults));
    if (isServed.test(Json.text(manifest.path("metadata"), "namespace"))) {
      cache.put(uid, ApiPaths.versionOf(manifest), !fromWatch, decoder);
    } else {
      // A released job may be ahead of the watch, because the cache remembered our last write.
      unservedByUid.merge(
          uid,
          decoder.get(),
          (known, found) -> fromWatch && known.version() > found.version() ? known : found);
    }
  }

  @Override
  public void remove(String uid) {
    unservedByUid.remove(uid);
    cache.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    unservedByUid.keySet().retainAll(uids);
    cache.retain(framework.kind(), uids, version);
  }
}
