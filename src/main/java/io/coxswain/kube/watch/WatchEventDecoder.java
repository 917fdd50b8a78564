package io.coxswain.kube.watch;

import io.coxswain.kube.client.FieldFilter;
import io.vertx.core.buffer.Buffer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Cuts a watch's bytes into events, wherever the network has cut them. */
final class WatchEventDecoder {
  /** Ten times what etcd stores by default. */
  static final int LONGEST_EVENT = 16 << 20;

  private final FieldFilter fields;
  private final Consumer<JsonNode> events;
  private final PartialObjectBuffer pending = new PartialObjectBuffer();

  WatchEventDecoder(FieldFilter fields, Consumer<JsonNode> events) {
    this.fields = fields.inEvent();
    this.events = events;
  }

  /** Throws if the stream is damaged, after which it is of no further use. */
  void accept(Buffer chunk) {
    int unscanned = pending.length();
    pending.append(chunk);
    pending.drop(takeLines(unscanned));
    requireFit(pending.length());
  }

  /** In JSON an event is a line. Returns where the first unfinished one starts. */
  private int takeLines(int unscanned) {
    int start = 0;
    for (int at = unscanned; at < pending.length(); at++) {
      if (pending.array()[at] == '\n') {
        JsonNode event = fields.parse(pending.array(), start, at - start);
        start = at + 1;
        if (!event.isMissingNode()) {
          events.accept(event);
        }
      }
    }
    return start;
  }

  static void requireFit(long size) {
    if (size > LONGEST_EVENT) {
      throw new IllegalStateException("an event is longer than " + LONGEST_EVENT + " bytes");
    }
  }
}
