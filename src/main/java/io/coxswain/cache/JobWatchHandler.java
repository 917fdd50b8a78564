package io.coxswain.cache;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.ResourceHandler;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Decodes what the watch on one kind of job finds, and stores it in the cache. */
public final class JobWatchHandler implements ResourceHandler {
  public static final FieldFilter FIELDS =
      FieldFilter.of(
          "metadata.generation",
          "metadata.creationTimestamp",
          "metadata.deletionTimestamp",
          "metadata.annotations",
          "spec",
          "status");

  private final JobCache cache;
  private final Framework framework;
  private final JobDefaults defaults;

  public JobWatchHandler(JobCache cache, Framework framework, JobDefaults defaults) {
    this.cache = cache;
    this.framework = framework;
    this.defaults = defaults;
  }

  @Override
  public void beginList() {
    cache.beginList(framework.kind());
  }

  @Override
  public void put(JsonNode manifest, boolean fromWatch) {
    cache.put(
        ApiPaths.uidOf(manifest),
        ApiPaths.versionOf(manifest),
        !fromWatch,
        () -> JobReader.read(framework, manifest, defaults));
  }

  @Override
  public void remove(String uid) {
    cache.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    cache.retain(framework.kind(), uids, version);
  }
}
