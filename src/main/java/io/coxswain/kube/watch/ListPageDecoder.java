package io.coxswain.kube.watch;

import io.coxswain.kube.client.FieldFilter;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import tools.jackson.databind.JsonNode;

/**
 * Decodes one page of a list as it arrives. It finds the items by counting brackets and parses each
 * by itself, because a whole page of large objects may not fit in memory. Its methods throw if the
 * page is malformed. The reflector's event loop owns it.
 */
final class ListPageDecoder {
  /** Receives the objects of a page. */
  interface ItemHandler {
    void accept(JsonNode object);

    /**
     * Called in place of {@link #accept} for an object over {@link
     * WatchEventDecoder#MAX_OBJECT_BYTES}.
     */
    void skippedOversized();
  }

  private static final FieldFilter LIST_FIELDS = FieldFilter.of("metadata.continue");

  /** The items are nested in the list's object and in its only array. */
  private static final int ITEM_DEPTH = 2;

  private final FieldFilter fields;
  private final ItemHandler items;
  private final PartialObjectBuffer pending = new PartialObjectBuffer();

  /** Collects the list without its items, from which the metadata is parsed at the end. */
  private final ByteArrayOutputStream envelope = new ByteArrayOutputStream();

  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean inArray;
  private boolean skipping;

  ListPageDecoder(FieldFilter fields, ItemHandler items) {
    this.fields = fields;
    this.items = items;
  }

  void accept(Buffer chunk) {
    int at = pending.length();
    pending.append(chunk);
    byte[] bytes = pending.array();
    int start = 0;
    for (; at < pending.length(); at++) {
      boolean wasInItem = inItem();
      boolean wasInArray = inArray;
      advance(bytes[at]);
      if (inItem()) {
        continue;
      }
      if (wasInItem) {
        emit(start, at + 1 - start);
      } else if (!(wasInArray && inArray)) {
        envelope.write(bytes[at]);
      }
      start = at + 1;
    }
    skipping |= pending.length() - start > WatchEventDecoder.MAX_OBJECT_BYTES;
    pending.drop(skipping ? pending.length() : start);
    WatchEventDecoder.checkSize(envelope.size());
  }

  /** Returns the list's own metadata. The whole page must have arrived. */
  JsonNode metadata() {
    return LIST_FIELDS.parse(envelope.toByteArray(), 0, envelope.size()).path("metadata");
  }

  private boolean inItem() {
    return inArray && depth > ITEM_DEPTH;
  }

  private void advance(byte next) {
    if (escaped) {
      escaped = false;
    } else if (inString) {
      escaped = next == '\\';
      inString = next != '"';
    } else if (next == '"') {
      inString = true;
    } else if (next == '{' || next == '[') {
      depth++;
      inArray |= depth == ITEM_DEPTH && next == '[';
    } else if (next == '}' || next == ']') {
      depth--;
      inArray &= depth >= ITEM_DEPTH;
    }
  }

  private void emit(int start, int length) {
    if (skipping) {
      skipping = false;
      items.skippedOversized();
    } else {
      items.accept(fields.parse(pending.array(), start, length));
    }
  }
}
