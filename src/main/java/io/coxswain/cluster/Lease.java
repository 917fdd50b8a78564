package io.coxswain.cluster;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Json;
import io.coxswain.kube.Fields;
import io.coxswain.kube.Resources;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * One replica's Lease, as stored.
 *
 * @param term how long it may stay unchanged before a peer deletes it
 * @param duties what the replica offers to do
 * @param claims the shards that it holds, is waiting for, or is still draining
 */
record Lease(
    String name,
    String uid,
    long version,
    String holder,
    Duration term,
    Set<String> duties,
    Set<Shard> claims) {
  static final Duration TERM = Duration.ofSeconds(8);
  static final String DUTIES = "coxswain.io/duties";
  static final String SHARDS = "coxswain.io/shards";
  static final Fields FIELDS = Fields.of("metadata.annotations", "spec");

  private static final Pattern MASK = Pattern.compile("([^=,]+)=([0-9a-f]{1,16})");

  static Lease read(JsonNode object) {
    JsonNode annotations = object.path("metadata").path("annotations");
    JsonNode spec = object.path("spec");
    return new Lease(
        Resources.nameOf(object),
        Resources.uidOf(object),
        Resources.versionOf(object),
        Json.text(spec, "holderIdentity"),
        Duration.ofSeconds(spec.path("leaseDurationSeconds").asLong(TERM.toSeconds())),
        Arrays.stream(Json.text(annotations, DUTIES).split(",", -1))
            .filter(duty -> !duty.isEmpty())
            .collect(toSet()),
        parse(Json.text(annotations, SHARDS)));
  }

  /** For each duty a mask in hexadecimal, whose lowest bit is shard 0: {@code tfjob=c1}. */
  static String format(Set<Shard> shards) {
    Map<String, Long> masks = new TreeMap<>();
    shards.forEach(shard -> masks.merge(shard.duty(), 1L << shard.number(), Long::sum));
    return masks.entrySet().stream()
        .map(mask -> mask.getKey() + "=" + Long.toHexString(mask.getValue()))
        .collect(joining(","));
  }

  static Set<Shard> parse(String text) {
    return MASK.matcher(text)
        .results()
        .flatMap(
            entry -> {
              long mask = Long.parseUnsignedLong(entry.group(2), 16);
              return Shard.allOf(entry.group(1))
                  .filter(shard -> (mask >>> shard.number() & 1) != 0);
            })
        .collect(toSet());
  }
}
