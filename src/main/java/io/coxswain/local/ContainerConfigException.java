package io.coxswain.local;

/** A container refers to something that is missing. It waits, since that may yet appear. */
final class ContainerConfigException extends RuntimeException {
  ContainerConfigException(String message) {
    super(message);
  }
}
