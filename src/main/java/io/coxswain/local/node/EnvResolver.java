package io.coxswain.local.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.node.EnvVariable.Origin;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a container's {@code env} and {@code envFrom} to values, from the pod's fields,
 * ConfigMaps and Secrets.
 */
record EnvResolver(Pod pod, ConfigMapAndSecretReader sources) {
  private static final Set<String> OWN_HOST =
      Set.of("metadata.name", "status.podIP", "status.podIPs");

  List<EnvVariable> of(Container container) {
    return Stream.concat(
            container.getEnvFrom().stream().flatMap(this::allOf),
            container.getEnv().stream().flatMap(variable -> lookUp(variable).stream()))
        .toList();
  }

  private Stream<EnvVariable> allOf(EnvFromSource source) {
    var configMap = source.getConfigMapRef();
    var secret = source.getSecretRef();
    Map<String, byte[]> entries =
        configMap != null
            ? sources.configMap(configMap.getName(), configMap.getOptional())
            : sources.secret(secret.getName(), secret.getOptional());
    String prefix = requireNonNullElse(source.getPrefix(), "");
    return entries.entrySet().stream()
        .map(entry -> stored(prefix + entry.getKey(), entry.getValue()));
  }

  private Optional<EnvVariable> lookUp(EnvVar variable) {
    String name = variable.getName();
    EnvVarSource source = variable.getValueFrom();
    if (source == null) {
      return Optional.of(
          new EnvVariable(name, requireNonNullElse(variable.getValue(), ""), Origin.LITERAL));
    }
    if (source.getFieldRef() != null) {
      String path = source.getFieldRef().getFieldPath();
      Origin origin = OWN_HOST.contains(path) ? Origin.OWN_HOST : Origin.LOOKED_UP;
      return Optional.of(new EnvVariable(name, PodFields.valueOf(pod, path), origin));
    }
    if (source.getConfigMapKeyRef() != null) {
      var key = source.getConfigMapKeyRef();
      var entries = sources.configMap(key.getName(), key.getOptional());
      return oneOf(name, entries, key.getKey(), "ConfigMap " + key.getName(), key.getOptional());
    }
    if (source.getSecretKeyRef() != null) {
      var key = source.getSecretKeyRef();
      var entries = sources.secret(key.getName(), key.getOptional());
      return oneOf(name, entries, key.getKey(), "Secret " + key.getName(), key.getOptional());
    }
    throw new LocalModeException(
        "variable %s: local mode reads only fieldRef, configMapKeyRef and secretKeyRef"
            .formatted(name));
  }

  private static Optional<EnvVariable> oneOf(
      String name,
      Map<String, byte[]> entries,
      String key,
      String owner,
      @Nullable Boolean optional) {
    return ConfigMapAndSecretReader.entry(entries, key, owner, optional)
        .map(value -> stored(name, value));
  }

  private static EnvVariable stored(String name, byte[] value) {
    return new EnvVariable(name, new String(value, UTF_8), Origin.LOOKED_UP);
  }
}
