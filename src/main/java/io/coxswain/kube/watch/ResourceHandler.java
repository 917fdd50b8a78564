package io.coxswain.kube.watch;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Takes what a {@link Reflector} finds. An object that it throws on is dropped, and no other. */
public interface ResourceHandler {
  /** A list is about to be asked for. It will be newer than all that is known by now. */
  default void beginList() {}

  /**
   * The list that is about to end is older than what came before it, because etcd was restored from
   * a backup. Versions from before the list can no longer be compared with those after it.
   */
  default void rewind() {}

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
