package io.coxswain.operator;

import io.coxswain.framework.Defaults;
import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReader;
import io.coxswain.kube.Cache;
import io.coxswain.kube.Fields;
import io.coxswain.kube.Resources;
import io.coxswain.kube.Sink;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Feeds the cache with one kind of job. */
final class JobSink implements Sink {
  static final Fields FIELDS =
      Fields.of(
          "metadata.generation",
          "metadata.creationTimestamp",
          "metadata.deletionTimestamp",
          "metadata.annotations",
          "spec",
          "status");

  private final Cache cache;
  private final Framework framework;
  private final Defaults defaults;

  JobSink(Cache cache, Framework framework, Defaults defaults) {
    this.cache = cache;
    this.framework = framework;
    this.defaults = defaults;
  }

  @Override
  public void beginList() {
    cache.beginList(framework.kind());
  }

  @Override
  public void put(JsonNode manifest, boolean witnessed) {
    cache.put(
        Resources.uidOf(manifest),
        Resources.versionOf(manifest),
        !witnessed,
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
