package io.coxswain.sharding;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One replica's Lease, as stored. Anybody may have written it, so only a bounded part of its text
 * is read, and its {@code leaseDurationSeconds} is not read at all.
 *
 * @param duties what the replica offers to do
 * @param claims for each duty, a mask of the shards that it holds, is waiting for, or is draining
 */
record ReplicaLease(
    String name,
    String uid,
    long version,
    String holder,
    Set<String> duties,
    Map<String, Long> claims,
    boolean hasFinalizers) {
  /** How long any Lease may stay unchanged before a peer deletes it. */
  static final Duration TERM = Duration.ofSeconds(8);

  static final String DUTIES = "coxswain.io/duties";
  static final String SHARDS = "coxswain.io/shards";
  static final FieldFilter FIELDS =
      FieldFilter.of("metadata.annotations", "metadata.finalizers", "spec.holderIdentity");

  /** A replica that serves every kind writes a fifth of this. */
  private static final int LONGEST_ANNOTATION = 1024;

  private static final int LONGEST_HOLDER = 100;
  private static final Pattern MASK = Pattern.compile("([^=]+)=([0-9a-f]{1,16})");

  static ReplicaLease read(JsonNode object) {
    JsonNode annotations = object.path("metadata").path("annotations");
    return new ReplicaLease(
        ApiPaths.nameOf(object),
        ApiPaths.uidOf(object),
        ApiPaths.versionOf(object),
        Words.head(Json.text(object.path("spec"), "holderIdentity"), LONGEST_HOLDER),
        entriesOf(Json.text(annotations, DUTIES)).collect(toSet()),
        parse(Json.text(annotations, SHARDS)),
        !object.at("/metadata/finalizers").isEmpty());
  }

  boolean claims(Shard shard) {
    return (claims.getOrDefault(shard.duty(), 0L) >>> shard.number() & 1) != 0;
  }

  static Map<String, Long> masksOf(Set<Shard> shards) {
    return shards.stream().collect(toMap(Shard::duty, shard -> 1L << shard.number(), Long::sum));
  }

  /** For each duty a mask in hexadecimal, whose lowest bit is shard 0: {@code tfjob=c1}. */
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

  /** A text that is too long is no replica's, so it offers and claims nothing. */
  private static Stream<String> entriesOf(String text) {
    return text.length() > LONGEST_ANNOTATION
        ? Stream.empty()
        : Arrays.stream(text.split(",", -1)).filter(entry -> !entry.isEmpty());
  }
}
