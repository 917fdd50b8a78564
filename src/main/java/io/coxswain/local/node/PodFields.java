package io.coxswain.local.node;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.PortAllocator;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the field of a pod that a downward-API {@code fieldPath} names. */
public final class PodFields {
  private static final Pattern SUBSCRIPT =
      Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");

  private PodFields() {}

  public static String valueOf(Pod pod, String path) {
    ObjectMeta metadata = pod.getMetadata();
    Matcher subscript = SUBSCRIPT.matcher(path);
    if (subscript.matches()) {
      boolean label = subscript.group(1).equals("labels");
      return (label ? metadata.getLabels() : metadata.getAnnotations())
          .getOrDefault(subscript.group(2), "");
    }
    return switch (path) {
      case "metadata.name" -> metadata.getName();
      case "metadata.namespace" -> metadata.getNamespace();
      case "metadata.uid" -> metadata.getUid();
      case "spec.nodeName" -> LocalNode.NAME;
      case "spec.serviceAccountName" ->
          requireNonNullElse(pod.getSpec().getServiceAccountName(), "default");
      case "status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs" ->
          PortAllocator.LOOPBACK;
      default -> throw new LocalModeException("local mode does not know the field " + path);
    };
  }
}
