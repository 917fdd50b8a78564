package io.coxswain.kube.client;

import io.vertx.core.buffer.Buffer;
import java.util.Arrays;

/** Keeps the last bytes of a stream of any length. The event loop that reads the stream owns it. */
final class TailBuffer {
  private final int capacity;
  private byte[] kept = new byte[0];

  TailBuffer(int capacity) {
    this.capacity = capacity;
  }

  void append(Buffer chunk) {
    int fromChunk = Math.min(chunk.length(), capacity);
    int fromKept = Math.min(kept.length, capacity - fromChunk);
    kept = Arrays.copyOfRange(kept, kept.length - fromKept, kept.length + fromChunk);
    chunk.getBytes(chunk.length() - fromChunk, chunk.length(), kept, fromKept);
  }

  byte[] bytes() {
    return kept;
  }
}
