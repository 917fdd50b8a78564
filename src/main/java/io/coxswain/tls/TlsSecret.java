package io.coxswain.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.Base64;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a TLS identity that the replicas share in a Secret. The Secret is installed empty, and the
 * first replica to find it empty fills it, so the operator needs no permission to create Secrets.
 */
public record TlsSecret(String namespace, String name) {
  private static final Logger LOG = LoggerFactory.getLogger(TlsSecret.class);
  private static final ResourceKind SECRET = new ResourceKind("", "v1", "Secret", "secrets");

  /** Reads or generates the identity that the members of the event bus share. */
  public TlsIdentity obtain(Function<ApiRequest, ApiResponse> api) {
    return obtain(api, SelfSignedCertificate::forEventBus);
  }

  /**
   * Reads the identity, and first generates one if the Secret is empty. It blocks on {@code api}. A
   * {@link StartupException} needs an administrator, and any other exception is worth a retry.
   */
  public TlsIdentity obtain(
      Function<ApiRequest, ApiResponse> api, Supplier<TlsIdentity> generator) {
    String path = ApiPaths.object(SECRET, namespace, name);
    JsonNode secret = bodyOrThrow(api.apply(ApiRequest.get(path)));
    if (secret.path("data").valueStream().allMatch(value -> value.asString().isEmpty())) {
      // The copy carries the resourceVersion, so of two replicas that try, only one succeeds.
      JsonNode filled = withIdentity(secret, generator.get());
      ApiResponse response = api.apply(ApiRequest.put(path, () -> filled));
      if (response.conflict()) {
        return obtain(api, generator);
      }
      secret = bodyOrThrow(response);
      LOG.info("Made a key and a certificate, and saved them in {}", this);
    }
    return new TlsIdentity(
        decodeField(secret, TlsIdentity.AUTHORITY),
        decodeField(secret, TlsIdentity.CERTIFICATE),
        decodeField(secret, TlsIdentity.KEY));
  }

  @Override
  public String toString() {
    return "the Secret " + namespace + "/" + name;
  }

  private JsonNode bodyOrThrow(ApiResponse response) {
    if (response.notFound()) {
      throw new StartupException(
          "%s does not exist. Create it empty: kubectl create secret generic -n %s %s"
              .formatted(this, namespace, name));
    }
    if (response.code() == 403 || response.code() == 422) {
      throw new StartupException(
          "cannot get and update %s: %s".formatted(this, response.message()));
    }
    if (!response.ok()) {
      throw new IllegalStateException(response.message());
    }
    return response.json();
  }

  private static JsonNode withIdentity(JsonNode secret, TlsIdentity identity) {
    ObjectNode copy = (ObjectNode) secret.deepCopy();
    copy.putObject("stringData")
        .put(TlsIdentity.AUTHORITY, identity.authority())
        .put(TlsIdentity.CERTIFICATE, identity.certificate())
        .put(TlsIdentity.KEY, identity.key());
    return copy;
  }

  private static String decodeField(JsonNode secret, String name) {
    return new String(Base64.getDecoder().decode(Json.text(secret.path("data"), name)), UTF_8);
  }
}
