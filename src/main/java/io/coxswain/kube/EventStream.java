package io.coxswain.kube;

import io.vertx.core.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Cuts a watch's bytes into events, wherever the network has cut them. */
final class EventStream {
  /** Ten times what etcd stores by default. */
  static final int LONGEST_EVENT = 16 << 20;

  private final boolean framed;
  private final Fields fields;
  private final Consumer<JsonNode> events;
  private byte[] pending = new byte[4096];
  private int length;

  EventStream(String mediaType, Fields fields, Consumer<JsonNode> events) {
    this.framed = mediaType.startsWith(Protobuf.MEDIA_TYPE);
    this.fields = fields.inEvent();
    this.events = events;
  }

  /** Throws if the stream is damaged, after which it is of no further use. */
  void accept(Buffer chunk) {
    int unscanned = length;
    append(chunk);
    int start = framed ? takeFrames() : takeLines(unscanned);
    length -= start;
    requireFit(length);
    System.arraycopy(pending, start, pending, 0, start == 0 ? 0 : length);
  }

  /** In JSON an event is a line. Returns where the first unfinished one starts. */
  private int takeLines(int unscanned) {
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
    return start;
  }

  /** In protobuf an event follows its length. */
  private int takeFrames() {
    int start = 0;
    while (length - start >= Integer.BYTES) {
      int size = ByteBuffer.wrap(pending).getInt(start);
      requireFit(Integer.toUnsignedLong(size));
      if (length - start - Integer.BYTES < size) {
        break;
      }
      events.accept(ProtobufReader.event(pending, start + Integer.BYTES, size, fields));
      start += Integer.BYTES + size;
    }
    return start;
  }

  private static void requireFit(long size) {
    if (size > LONGEST_EVENT) {
      throw new IllegalStateException("an event is longer than " + LONGEST_EVENT + " bytes");
    }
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
