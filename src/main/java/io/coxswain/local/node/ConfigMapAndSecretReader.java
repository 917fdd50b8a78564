package io.coxswain.local.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ConfigMaps and Secrets of one namespace. One that is missing reads as empty if it is
 * optional, and otherwise causes a {@link ContainerConfigException}.
 */
public record ConfigMapAndSecretReader(KubernetesClient client, String namespace) {
  public Map<String, byte[]> configMap(@Nullable String name, @Nullable Boolean optional) {
    ConfigMap map =
        isBlank(name) ? null : client.configMaps().inNamespace(namespace).withName(name).get();
    if (map == null) {
      requireOptional(optional, "configmap \"" + name + "\" not found");
      return Map.of();
    }
    Map<String, byte[]> entries = decode(map.getBinaryData());
    map.getData().forEach((key, value) -> entries.put(key, value.getBytes(UTF_8)));
    return entries;
  }

  public Map<String, byte[]> secret(@Nullable String name, @Nullable Boolean optional) {
    Secret secret =
        isBlank(name) ? null : client.secrets().inNamespace(namespace).withName(name).get();
    if (secret == null) {
      requireOptional(optional, "secret \"" + name + "\" not found");
      return Map.of();
    }
    return decode(secret.getData());
  }

  public static Optional<byte[]> entry(
      Map<String, byte[]> entries, String key, String owner, @Nullable Boolean optional) {
    if (!entries.containsKey(key)) {
      requireOptional(optional, owner + " has no key \"" + key + "\"");
    }
    return Optional.ofNullable(entries.get(key));
  }

  private static void requireOptional(@Nullable Boolean optional, String problem) {
    if (!Boolean.TRUE.equals(optional)) {
      throw new ContainerConfigException(problem);
    }
  }

  private static boolean isBlank(@Nullable String name) {
    return name == null || name.isBlank();
  }

  private static Map<String, byte[]> decode(Map<String, String> encoded) {
    Map<String, byte[]> entries = new TreeMap<>();
    encoded.forEach((key, value) -> entries.put(key, Base64.getDecoder().decode(value)));
    return entries;
  }
}
