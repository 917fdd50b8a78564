package io.coxswain.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.model.JobKey;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Identifies a part of the operator's work that only one replica at a time may do.
 *
 * @param controller the singular name of a job kind, such as {@code tfjob}, {@code autoscaler} or
 *     {@code gc}. Each controller has its own shards, so every job has an owner even if the
 *     replicas serve different kinds
 */
public record Shard(String controller, int number) {
  /**
   * Two releases run side by side during an upgrade, so this count and the hash must never change.
   */
  public static final int COUNT = 64;

  public static final Shard AUTOSCALER = new Shard("autoscaler", 0);

  /**
   * The GC of the kinds under {@code gc.kinds}. A release without it does not offer this
   * controller, and so ignores it in its peers' Leases.
   */
  public static final Shard GC = new Shard("gc", 0);

  public static Shard of(JobKey job) {
    if (!isOfJobs(job.kind())) {
      return new Shard(job.kind(), 0);
    }
    CRC32 hash = new CRC32();
    hash.update((job.namespace() + "/" + job.name()).getBytes(UTF_8));
    return new Shard(job.kind(), (int) (hash.getValue() % COUNT));
  }

  public static Stream<Shard> allOf(String controller) {
    return IntStream.range(0, isOfJobs(controller) ? COUNT : 1)
        .mapToObj(number -> new Shard(controller, number));
  }

  /** Returns whether a controller is a kind of job. Any other runs in one replica, as one shard. */
  static boolean isOfJobs(String controller) {
    return !controller.equals(AUTOSCALER.controller) && !controller.equals(GC.controller);
  }
}
