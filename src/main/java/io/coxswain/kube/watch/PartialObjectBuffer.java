package io.coxswain.kube.watch;

import io.vertx.core.buffer.Buffer;
import java.util.Arrays;

/** The bytes of a stream that have arrived, but do not make a whole object yet. */
final class PartialObjectBuffer {
  private static final int FIRST_SIZE = 4096;
  private static final int LARGEST_IDLE_SIZE = 256 << 10;

  private byte[] bytes = new byte[FIRST_SIZE];
  private int length;

  /** The array is valid until the next change, and up to {@link #length}. */
  byte[] array() {
    return bytes;
  }

  int length() {
    return length;
  }

  void append(Buffer chunk) {
    int needed = length + chunk.length();
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + bytes.length / 2));
    }
    chunk.getBytes(bytes, length);
    length = needed;
  }

  /** Drops so many bytes from the front, and gives back the room that a large object took. */
  void drop(int count) {
    if (count == 0) {
      return;
    }
    length -= count;
    byte[] target =
        bytes.length > LARGEST_IDLE_SIZE ? new byte[Math.max(length, FIRST_SIZE)] : bytes;
    System.arraycopy(bytes, count, target, 0, length);
    bytes = target;
  }
}
