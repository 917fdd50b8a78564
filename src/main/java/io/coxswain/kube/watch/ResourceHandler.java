package io.coxswain.kube.watch;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Receives the objects that a {@link Reflector} lists and watches, on its event loop. If {@link
 * #put} throws, that object is removed and the others are not affected.
 */
public interface ResourceHandler {
  /**
   * Called before a list is requested. The list will be newer than everything that is known now.
   */
  default void beginList() {}

  /**
   * Called just before {@link #retain} if the list is older than what came before it, because etcd
   * was restored from a backup. Earlier versions can no longer be compared with later ones.
   */
  default void etcdRestored() {}

  /**
   * Adds or updates an object.
   *
   * @param fromWatch true if a watch event reports the change as it happens, and false if a list
   *     shows the object some unknown time after it changed
   */
  void put(JsonNode object, boolean fromWatch);

  /** Removes a deleted object. Its final state has just been passed to {@link #put}. */
  void remove(String uid);

  /**
   * Called when a list has ended. An object that was not in the list has been deleted, unless it is
   * newer than the list.
   *
   * @param version the version of the list, or {@link Long#MAX_VALUE} if the CRD is gone
   */
  void retain(Set<String> uids, long version);
}
