package io.coxswain.kube;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Takes what a {@link ListWatch} finds. An object that it throws on is dropped, and no other. */
public interface Sink {
  /**
   * An object exists.
   *
   * @param witnessed this is the very change that made it so, and not a later look
   */
  void put(JsonNode object, boolean witnessed);

  /** An object is gone. Its last state has just been put. */
  void remove(String uid);

  /** A list has ended. Whatever was not in it, and is not newer than it, is gone. */
  void retain(Set<String> uids, long version);
}
