package io.coxswain.cache;

import io.coxswain.model.JobId;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageCodec;
import java.util.function.Consumer;

/**
 * Carries {@link ResourceEvent}s over the Vert.x event bus, inside this process.
 *
 * <p>A subscriber gets events in the order in which the cache changed, each in a later task of the
 * event loop. The cache may be newer than an event by then, but is never older. A subscription
 * lasts until the verticle that made it is undeployed.
 */
public final class ResourceEventBus {
  private static final String ALL_JOBS = "coxswain.internal.jobs";
  private static final String CODEC = "coxswain.resource-event";
  private static final DeliveryOptions LOCAL_ONLY =
      new DeliveryOptions().setLocalOnly(true).setCodecName(CODEC);

  private final EventBus bus;

  /** Creates the publishing end. A Vert.x can have only one. */
  public ResourceEventBus(Vertx vertx) {
    bus = vertx.eventBus().registerCodec(new ByReferenceCodec());
  }

  /** Subscribes to every addition, change and deletion of any job, but not of its children. */
  public static void subscribeToJobChanges(Vertx vertx, Consumer<JobChange> subscriber) {
    vertx.eventBus().<JobChange>localConsumer(ALL_JOBS, each -> subscriber.accept(each.body()));
  }

  /** Subscribes to every event of one job. */
  public static void subscribeToJob(Vertx vertx, JobId job, Consumer<ResourceEvent> subscriber) {
    vertx
        .eventBus()
        .<ResourceEvent>localConsumer(addressOf(job), each -> subscriber.accept(each.body()));
  }

  public void publish(ResourceEvent event) {
    if (event instanceof JobChange) {
      bus.publish(ALL_JOBS, event, LOCAL_ONLY);
    }
    // A send would reach only one consumer, and that could be a reconciler which has stopped but is
    // not undeployed yet.
    bus.publish(addressOf(event.jobId()), event, LOCAL_ONLY);
  }

  private static String addressOf(JobId job) {
    return "coxswain.internal.job." + job.uid();
  }

  /** Hands subscribers the event itself, which is safe because events are immutable. */
  private static final class ByReferenceCodec
      implements MessageCodec<ResourceEvent, ResourceEvent> {
    @Override
    public ResourceEvent transform(ResourceEvent event) {
      return event;
    }

    @Override
    public void encodeToWire(Buffer buffer, ResourceEvent event) {
      throw new UnsupportedOperationException("resource events never leave the process");
    }

    @Override
    public ResourceEvent decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("resource events never leave the process");
    }

    @Override
    public String name() {
      return CODEC;
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
