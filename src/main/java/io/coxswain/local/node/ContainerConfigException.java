package io.coxswain.local.node;

/**
 * Says that a container refers to a missing ConfigMap, Secret or key. The container waits and is
 * tried again, because the object may still be created.
 */
public final class ContainerConfigException extends RuntimeException {
  ContainerConfigException(String message) {
    super(message);
  }
}
