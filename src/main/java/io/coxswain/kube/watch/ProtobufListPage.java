package io.coxswain.kube.watch;

import com.google.protobuf.CodedInputStream;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.client.Protobuf;
import io.coxswain.kube.client.ProtobufReader;
import io.coxswain.text.Json;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Cuts a list in protobuf into its objects. The magic number and the kind come first. Then comes
 * the list, in which the metadata and each item are fields with a length of their own.
 */
final class ProtobufListPage implements ListPageDecoder {
  /** Where a field's content starts among the pending bytes, and its length. */
  private record Header(int start, int size) {
    long end() {
      return (long) start + size;
    }
  }

  private final FieldFilter fields;
  private final Items items;
  private final PartialObjectBuffer pending = new PartialObjectBuffer();
  private JsonNode metadata = Json.MAPPER.missingNode();
  private @Nullable String kind;
  private int position;
  private long unread;
  private long toSkip;

  ProtobufListPage(FieldFilter fields, Items items) {
    this.fields = fields.inList();
    this.items = items;
  }

  @Override
  public void accept(Buffer chunk) {
    pending.append(chunk);
    position = 0;
    if (kind == null) {
      readStart();
    }
    if (kind != null) {
      readFields(kind);
    }
    pending.drop(position);
    WatchEventDecoder.requireFit(pending.length() / 2);
  }

  @Override
  public JsonNode metadata() {
    if (kind == null || unread != 0 || toSkip != 0) {
      throw new IllegalStateException("the list is cut short");
    }
    return metadata;
  }

  private void readStart() {
    Header type = headerAt(Integer.BYTES).orElse(null);
    Header list = type == null ? null : headerAt(type.end()).orElse(null);
    if (type != null && list != null) {
      if (ByteBuffer.wrap(pending.array()).order(ByteOrder.LITTLE_ENDIAN).getInt()
          != Protobuf.MAGIC) {
        throw new IllegalStateException("the list does not begin as Kubernetes' protobuf does");
      }
      kind = Json.text(read("TypeMeta", type.start(), type.size(), FieldFilter.ALL), "kind");
      unread = list.size();
      position = list.start();
    }
  }

  private void readFields(String listKind) {
    skip();
    while (unread > 0 && toSkip == 0) {
      Header field = headerAt(position).orElse(null);
      if (field == null) {
        return;
      }
      long size = field.end() - position;
      if (size > WatchEventDecoder.LONGEST_EVENT) {
        items.skipped();
      } else if (field.end() <= pending.length()) {
        // Any one field of a message is a message of that type too.
        JsonNode part = read(listKind, position, (int) size, fields);
        part.path("items").forEach(items::accept);
        metadata = part.has("metadata") ? part.get("metadata") : metadata;
      } else {
        return;
      }
      unread -= size;
      toSkip = size;
      skip();
    }
  }

  private void skip() {
    int skipped = (int) Math.min(toSkip, pending.length() - position);
    position += skipped;
    toSkip -= skipped;
  }

  private JsonNode read(String message, int start, int size, FieldFilter wanted) {
    return ProtobufReader.message(message, pending.array(), start, size, wanted);
  }

  /** Empty until the field's tag and length have arrived. Each ends with a byte below 128. */
  private Optional<Header> headerAt(long offset) {
    long end = offset;
    for (int numbers = 0; numbers < 2; end++) {
      if (end >= pending.length()) {
        return Optional.empty();
      }
      numbers += pending.array()[(int) end] >= 0 ? 1 : 0;
    }
    try {
      CodedInputStream in =
          CodedInputStream.newInstance(pending.array(), (int) offset, (int) (end - offset));
      in.readTag();
      int size = in.readRawVarint32();
      if (size < 0) {
        throw new IOException("a field's length is negative");
      }
      return Optional.of(new Header((int) end, size));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
