package io.coxswain.kube.watch;

import io.vertx.core.buffer.Buffer;
import tools.jackson.databind.JsonNode;

/**
 * Reads one page of a list as it arrives. It holds one object at a time, since a whole page of
 * large objects may not fit in memory. Its methods throw if the page is damaged.
 */
interface ListPageDecoder {
  /** Takes a page's objects. */
  interface Items {
    void accept(JsonNode object);

    /**
     * An object was longer than {@link WatchEventDecoder#LONGEST_EVENT}, and has been passed over.
     */
    void skipped();
  }

  void accept(Buffer chunk);

  /** The list's own metadata, once all of the page has arrived. */
  JsonNode metadata();
}
