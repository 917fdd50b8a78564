package io.coxswain.kube.watch;

import io.coxswain.kube.client.FieldFilter;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import tools.jackson.databind.JsonNode;

/** Cuts a list in JSON into its objects by counting brackets, and parses each by itself. */
final class ListPageDecoder {
  interface Items {
    void accept(JsonNode object);

    void skipped();
  }

  private static final FieldFilter OF_LIST = FieldFilter.of("metadata.continue");

  /** An item is inside the list's object and its only array. */
  private static final int ITEM_DEPTH = 2;

  private final FieldFilter fields;
  private final Items items;
  private final PartialObjectBuffer pending = new PartialObjectBuffer();

  /** The list without what is in its array. */
  private final ByteArrayOutputStream envelope = new ByteArrayOutputStream();

  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean inArray;
  private boolean skipping;

  ListPageDecoder(FieldFilter fields, Items items) {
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
    skipping |= pending.length() - start > WatchEventDecoder.LONGEST_EVENT;
    pending.drop(skipping ? pending.length() : start);
    WatchEventDecoder.requireFit(envelope.size());
  }

  JsonNode metadata() {
    return OF_LIST.parse(envelope.toByteArray(), 0, envelope.size()).path("metadata");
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
      items.skipped();
    } else {
      items.accept(fields.parse(pending.array(), start, length));
    }
  }
}
