package io.coxswain.operator.gc;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.KindSelection;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One entry of {@code gc.kinds}: a kind that the operator does not run, but whose finished objects
 * it deletes. Each field is a dotted path, such as {@code status.phase}.
 *
 * @param name the entry's key, which messages use
 * @param resource its {@code name} is not known until the API server's discovery has been read
 * @param selector a label selector, or empty for every object
 * @param outcomeField holds a word, or a list of conditions whose true types are the words
 * @param endTimeField empty to use the {@code lastTransitionTime} of the outcome's condition, which
 *     is also used if an object lacks this field
 */
public record CollectedKind(
    String name,
    ResourceKind resource,
    String selector,
    String outcomeField,
    String endTimeField,
    Outcome success,
    Outcome failure,
    boolean dryRun) {

  /**
   * Says how to recognise one outcome.
   *
   * @param ttlFields an object that has any of these has a TTL of its own for this outcome
   */
  public record Outcome(List<String> words, List<String> ttlFields) {}

  public List<RequiredPermission> permissions(String namespace) {
    return dryRun
        ? RequiredPermission.to(resource, namespace, "list", "watch")
        : RequiredPermission.to(resource, namespace, "list", "watch", "delete");
  }

  /**
   * Finds the resource in its API group's discovery document. Returns empty unless it is there and
   * namespaced, because the limits and the scope of the GC are all by namespace.
   */
  public Optional<ResourceKind> findIn(JsonNode discovery) {
    return discovery
        .path("resources")
        .valueStream()
        .filter(each -> Json.text(each, "name").equals(resource.plural()))
        .filter(each -> each.path("namespaced").asBoolean(false))
        // A kind that Coxswain serves is collected by its own rules, which know more.
        .filter(each -> !KindSelection.hasOurCrd(each))
        .findFirst()
        .map(
            each ->
                new ResourceKind(
                    resource.group(),
                    resource.version(),
                    Json.text(each, "kind"),
                    resource.plural()));
  }

  WatchQuery query(ResourceKind kind, String namespace) {
    String[] fields =
        Stream.of(
                List.of(
                    "metadata.ownerReferences",
                    "metadata.deletionTimestamp",
                    outcomeField,
                    endTimeField),
                success.ttlFields(),
                failure.ttlFields())
            .flatMap(List::stream)
            .filter(field -> !field.isEmpty())
            .toArray(String[]::new);
    return WatchQuery.of(kind, namespace, FieldFilter.of(fields)).withLabels(selector);
  }

  /**
   * Returns empty if the object must be left alone: it has not finished, has no end time, has a
   * controller, or is being deleted.
   */
  Optional<FinishedJob> read(ResourceKind kind, JsonNode object) {
    JsonNode metadata = object.path("metadata");
    boolean hasController =
        metadata
            .path("ownerReferences")
            .valueStream()
            .anyMatch(owner -> owner.path("controller").asBoolean(false));
    if (hasController || metadata.hasNonNull("deletionTimestamp")) {
      return Optional.empty();
    }
    Optional<JsonNode> failed = evidenceOf(failure, object);
    // An object's own TTL is for its controller to apply, so only max-ttl limits such an object.
    Duration ownTtl = hasTtl(failed.isEmpty() ? success : failure, object) ? Durations.NEVER : null;
    JobId id =
        new JobId(
            kind,
            Json.text(metadata, "namespace"),
            ApiPaths.nameOf(object),
            ApiPaths.uidOf(object));
    return failed
        .or(() -> evidenceOf(success, object))
        .flatMap(evidence -> endTimeOf(object, evidence))
        .map(
            time ->
                new FinishedJob(id, ApiPaths.versionOf(object), time, failed.isEmpty(), ownTtl));
  }

  /** Returns the word or the true condition that shows this outcome, if the object has one. */
  private Optional<JsonNode> evidenceOf(Outcome outcome, JsonNode object) {
    JsonNode value = at(object, outcomeField);
    return value.isArray()
        ? value
            .valueStream()
            .filter(condition -> Json.text(condition, "status").equals("True"))
            .filter(condition -> outcome.words().contains(Json.text(condition, "type")))
            .findFirst()
        : Optional.of(value)
            .filter(word -> word.isString() && outcome.words().contains(word.stringValue()));
  }

  private Optional<Instant> endTimeOf(JsonNode object, JsonNode evidence) {
    int dot = endTimeField.lastIndexOf('.');
    JsonNode parent = dot < 0 ? object : at(object, endTimeField.substring(0, dot));
    return Optional.ofNullable(Json.time(parent, endTimeField.substring(dot + 1)))
        .or(() -> Optional.ofNullable(Json.time(evidence, "lastTransitionTime")))
        // Go writes a time that was never set as the year 1, which would expire at once.
        .filter(time -> time.isAfter(Instant.EPOCH));
  }

  private static boolean hasTtl(Outcome outcome, JsonNode object) {
    return outcome.ttlFields().stream()
        .map(field -> at(object, field))
        .anyMatch(value -> !value.isMissingNode() && !value.isNull());
  }

  private static JsonNode at(JsonNode object, String field) {
    return object.at("/" + field.replace('.', '/'));
  }
}
