package io.coxswain.local.node;

/** A container refers to something that is missing. It waits, since that may yet appear. */
public final class ContainerConfigException extends RuntimeException {
  ContainerConfigException(String message) {
    super(message);
  }
}
