package io.coxswain.cache;

import static java.util.Objects.requireNonNull;

import io.coxswain.model.Job;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.MessageCodec;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job as the cache had it and as it has it now, published inside this process for every job,
 * whichever replica owns it. Null means that the job is new to the cache, or gone.
 */
public record JobChange(@Nullable Job before, @Nullable Job after) {
  public static final String ADDRESS = "coxswain.internal.jobs";

  /** Passes the immutable record itself. It never leaves the process. */
  public static final MessageCodec<JobChange, JobChange> CODEC =
      new MessageCodec<>() {
        @Override
        public void encodeToWire(Buffer buffer, JobChange change) {
          throw new UnsupportedOperationException("a JobChange is local");
        }

        @Override
        public JobChange decodeFromWire(int position, Buffer buffer) {
          throw new UnsupportedOperationException("a JobChange is local");
        }

        @Override
        public JobChange transform(JobChange change) {
          return change;
        }

        @Override
        public String name() {
          return ADDRESS;
        }

        @Override
        public byte systemCodecID() {
          return -1;
        }
      };

  /** Hears of every change from now on, until the calling verticle is undeployed. */
  public static void subscribe(Vertx vertx, Consumer<JobChange> listener) {
    vertx.eventBus().<JobChange>localConsumer(ADDRESS, message -> listener.accept(message.body()));
  }

  /** The latest that is known of the job. */
  public Job job() {
    return requireNonNull(after == null ? before : after);
  }
}
