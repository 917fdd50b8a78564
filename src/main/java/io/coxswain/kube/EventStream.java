package io.coxswain.kube;

import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Cuts a watch's bytes into events, one a line, wherever the network has cut them. */
final class EventStream {
  /** Ten times what etcd stores by default. */
  static final int LONGEST_EVENT = 16 << 20;

  private final Fields fields;
  private final Consumer<JsonNode> events;
  private byte[] pending = new byte[4096];
  private int length;

  EventStream(Fields fields, Consumer<JsonNode> events) {
    this.fields = fields.inEvent();
    this.events = events;
  }

  /** Throws if the stream is not one of JSON lines, after which it is of no further use. */
  void accept(Buffer chunk) {
    int unscanned = length;
    append(chunk);
    int start = 0;
    for (int at = unscanned; at < length; at++) {
      if (pending[at] == '\n') {
        JsonNode event = fields.parse(pending, start, at - start);
        start = at + 1;
        if (!event.isMissingNode()) {
          events.accept(event);
        }
      }
    }
    length -= start;
    if (length > LONGEST_EVENT) {
      throw new IllegalStateException("an event is longer than " + LONGEST_EVENT + " bytes");
    }
    System.arraycopy(pending, start, pending, 0, start == 0 ? 0 : length);
  }

  private void append(Buffer chunk) {
    int needed = length + chunk.length();
    if (needed > pending.length) {
      pending = Arrays.copyOf(pending, Math.max(needed, 2 * pending.length));
    }
    chunk.getBytes(pending, length);
    length = needed;
  }
}
