package io.coxswain.kube.client;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The bytes of one object. The library's output wants each message's length before its fields,
 * which would take a buffer for each; here the length is slipped in afterwards.
 */
final class ProtobufOutput {
  private byte[] bytes = new byte[1024];
  private int size = Integer.BYTES;

  ProtobufOutput() {
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(Protobuf.MAGIC);
  }

  void number(int field, long value) {
    insert(size, field << 3 | WIRETYPE_VARINT);
    insert(size, value);
  }

  void text(int field, String value) {
    byte[] text = value.getBytes(UTF_8);
    insert(size, field << 3 | WIRETYPE_LENGTH_DELIMITED);
    insert(size, text.length);
    makeRoom(text.length);
    System.arraycopy(text, 0, bytes, size, text.length);
    size += text.length;
  }

  /** Begins a message, and returns what to {@link #close} it with. */
  int open(int field) {
    insert(size, field << 3 | WIRETYPE_LENGTH_DELIMITED);
    return size;
  }

  void close(int start) {
    insert(start, size - start);
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  /** Seven bits a byte, the lowest first. The eighth says that more follow. */
  private void insert(int at, long number) {
    int width = CodedOutputStream.computeInt64SizeNoTag(number);
    makeRoom(width);
    System.arraycopy(bytes, at, bytes, at + width, size - at);
    for (int index = 0; index < width; index++) {
      bytes[at + index] = (byte) ((number >>> (7 * index) & 0x7f) | (index < width - 1 ? 0x80 : 0));
    }
    size += width;
  }

  private void makeRoom(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, bytes.length + Math.max(more, bytes.length));
    }
  }
}
