package io.coxswain.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.model.JobKey;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * A piece of work that one replica at a time may do.
 *
 * @param duty a kind's singular, such as {@code tfjob}, or the autoscaler. Each is shared out by
 *     itself, so replicas that serve different kinds leave no job without an owner
 */
public record Shard(String duty, int number) {
  /** Releases run side by side in an upgrade, so this and the hash can never change. */
  public static final int COUNT = 64;

  public static final Shard AUTOSCALER = new Shard("autoscaler", 0);

  public static Shard of(JobKey job) {
    CRC32 hash = new CRC32();
    hash.update((job.namespace() + "/" + job.name()).getBytes(UTF_8));
    return new Shard(job.kind(), (int) (hash.getValue() % COUNT));
  }

  static Stream<Shard> allOf(String duty) {
    return duty.equals(AUTOSCALER.duty)
        ? Stream.of(AUTOSCALER)
        : IntStream.range(0, COUNT).mapToObj(number -> new Shard(duty, number));
  }
}
