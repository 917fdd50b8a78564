package io.coxswain.operator.history;

import io.coxswain.history.JobManifest;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Keeps the manifests of one kind of job as text, since the cache holds only what the planner
 * needs. The operator's event loop owns it.
 */
final class ManifestKeeper implements ResourceHandler {
  /** Most events only change the status, and {@code metadataHash} saves encoding those. */
  private record Kept(long generation, int metadataHash, String json) {}

  private final ResourceKind kind;
  private final ResourceHandler next;
  private final Map<String, Kept> byUid = new HashMap<>();

  ManifestKeeper(ResourceKind kind, ResourceHandler next) {
    this.kind = kind;
    this.next = next;
  }

  /** Returns JSON text. It is still there while the cache announces the job's deletion. */
  Optional<String> manifestOf(String uid) {
    return Optional.ofNullable(byUid.get(uid)).map(Kept::json);
  }

  @Override
  public void put(JsonNode job, boolean fromWatch) {
    JsonNode metadata = job.path("metadata");
    long generation = metadata.path("generation").asLong(0);
    int hash =
        Objects.hash(metadata.path("labels").toString(), metadata.path("annotations").toString());
    byUid.compute(
        ApiPaths.uidOf(job),
        (uid, kept) ->
            kept != null && kept.generation() == generation && kept.metadataHash() == hash
                ? kept
                : new Kept(generation, hash, Json.write(JobManifest.of(kind, job))));
    next.put(job, fromWatch);
  }

  @Override
  public void remove(String uid) {
    next.remove(uid);
    byUid.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    next.retain(uids, version);
    byUid.keySet().retainAll(uids);
  }

  @Override
  public void beginList() {
    next.beginList();
  }

  @Override
  public void etcdRestored() {
    next.etcdRestored();
  }
}
