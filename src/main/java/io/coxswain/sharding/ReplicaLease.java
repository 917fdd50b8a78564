package io.coxswain.sharding;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Holds the content of one replica's Lease. Something other than a replica may have written it, so
 * only a limited amount of its text is read, and its {@code leaseDurationSeconds} is ignored.
 *
 * @param controllers the {@linkplain Shard#controller controllers} that the replica offers to run
 * @param claims for each controller, a bit mask of the shards that the replica owns, is waiting
 *     for, or still has requests in flight for
 */
public record ReplicaLease(
    String name,
    String uid,
    long version,
    String holder,
    Set<String> controllers,
    Map<String, Long> claims,
    boolean hasFinalizers) {
  static final String CONTROLLERS_ANNOTATION = "coxswain.io/duties";
  static final String SHARDS_ANNOTATION = "coxswain.io/shards";
  static final FieldFilter FIELDS =
      FieldFilter.of("metadata.annotations", "metadata.finalizers", "spec.holderIdentity");

  /** A replica that serves every kind writes about a fifth of this. */
  private static final int MAX_ANNOTATION_LENGTH = 1024;

  private static final int MAX_HOLDER_LENGTH = 100;
  private static final Pattern MASK = Pattern.compile("([^=]+)=([0-9a-f]{1,16})");

  public static ReplicaLease read(JsonNode object) {
    JsonNode annotations = object.path("metadata").path("annotations");
    return new ReplicaLease(
        ApiPaths.nameOf(object),
        ApiPaths.uidOf(object),
        ApiPaths.versionOf(object),
        MessageText.head(Json.text(object.path("spec"), "holderIdentity"), MAX_HOLDER_LENGTH),
        entriesOf(Json.text(annotations, CONTROLLERS_ANNOTATION)).collect(toSet()),
        parse(Json.text(annotations, SHARDS_ANNOTATION)),
        !object.at("/metadata/finalizers").isEmpty());
  }

  public boolean claims(Shard shard) {
    return (claims.getOrDefault(shard.controller(), 0L) >>> shard.number() & 1) != 0;
  }

  static Map<String, Long> masksOf(Set<Shard> shards) {
    return shards.stream()
        .collect(toMap(Shard::controller, shard -> 1L << shard.number(), Long::sum));
  }

  /** Formats masks as {@code tfjob=c1}, in hexadecimal. The lowest bit stands for shard 0. */
  static String format(Map<String, Long> masks) {
    return new TreeMap<>(masks)
        .entrySet().stream()
            .map(mask -> mask.getKey() + "=" + Long.toHexString(mask.getValue()))
            .collect(joining(","));
  }

  static Map<String, Long> parse(String text) {
    return entriesOf(text)
        .map(MASK::matcher)
        .filter(Matcher::matches)
        .collect(
            toMap(
                entry -> entry.group(1),
                entry -> Long.parseUnsignedLong(entry.group(2), 16),
                (one, other) -> one | other));
  }

  /** No replica writes an annotation over the limit, so such a text offers and claims nothing. */
  private static Stream<String> entriesOf(String text) {
    return text.length() > MAX_ANNOTATION_LENGTH
        ? Stream.empty()
        : Arrays.stream(text.split(",", -1)).filter(entry -> !entry.isEmpty());
  }
}
