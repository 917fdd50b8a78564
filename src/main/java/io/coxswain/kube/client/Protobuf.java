package io.coxswain.kube.client;

import io.vertx.core.buffer.Buffer;

/**
 * The encoding that Kubernetes' own controllers use. It spares the API server, and lets us step
 * over a field without looking at it. Custom resources have it only for their metadata.
 */
public final class Protobuf {
  public static final String MEDIA_TYPE = "application/vnd.kubernetes.protobuf";

  /** Each object begins with {@code k8s} and a zero, here as a little-endian number. */
  public static final int MAGIC = 0x0073386b;

  private Protobuf() {}

  static boolean isIn(Buffer body) {
    return body.length() >= Integer.BYTES && body.getIntLE(0) == MAGIC;
  }
}
