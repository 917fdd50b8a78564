package io.coxswain.kube.watch;

import io.vertx.core.buffer.Buffer;
import java.util.Arrays;

/**
 * Buffers the bytes of a stream that do not make a whole object yet. The reflector's event loop
 * owns it.
 */
final class PartialObjectBuffer {
  private static final int INITIAL_SIZE = 4096;
  private static final int MAX_RETAINED_SIZE = 256 << 10;

  private byte[] bytes = new byte[INITIAL_SIZE];
  private int length;

  /** Returns the backing array. Its first {@link #length} bytes are valid until the next change. */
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

  /** Drops bytes from the front, and shrinks the array if a large object has grown it. */
  void drop(int count) {
    if (count == 0) {
      return;
    }
    length -= count;
    byte[] target =
        bytes.length > MAX_RETAINED_SIZE ? new byte[Math.max(length, INITIAL_SIZE)] : bytes;
    System.arraycopy(bytes, count, target, 0, length);
    bytes = target;
  }
}
