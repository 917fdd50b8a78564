package io.coxswain.kube.watch;

import io.coxswain.kube.client.FieldFilter;
import io.vertx.core.buffer.Buffer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Splits a watch stream into events, one for each line, wherever its chunks begin and end. The
 * reflector's event loop owns it.
 */
final class WatchEventDecoder {
  /** This is about ten times the largest object that etcd stores by default. */
  static final int MAX_OBJECT_BYTES = 16 << 20;

  private final FieldFilter fields;
  private final Consumer<JsonNode> events;
  private final PartialObjectBuffer pending = new PartialObjectBuffer();

  WatchEventDecoder(FieldFilter fields, Consumer<JsonNode> events) {
    this.fields = fields.inEvent();
    this.events = events;
  }

  /** Decodes a chunk. It throws if the stream is malformed, and cannot be used after that. */
  void accept(Buffer chunk) {
    int unscanned = pending.length();
    pending.append(chunk);
    pending.drop(decodeLines(unscanned));
    checkSize(pending.length());
  }

  /** Passes on each complete line as an event, and returns the offset of the incomplete one. */
  private int decodeLines(int unscanned) {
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

  static void checkSize(long size) {
    if (size > MAX_OBJECT_BYTES) {
      throw new IllegalStateException("an event is longer than " + MAX_OBJECT_BYTES + " bytes");
    }
  }
}
