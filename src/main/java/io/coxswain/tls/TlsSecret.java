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
 * A Secret that holds a TLS identity which the replicas share. It is installed empty, and the first
 * replica to see that fills it, so the operator needs no right to create Secrets.
 */
public record TlsSecret(String namespace, String name) {
  private static final Logger LOG = LoggerFactory.getLogger(TlsSecret.class);
  private static final ResourceKind SECRET = new ResourceKind("", "v1", "Secret", "secrets");

  /** The identity of the event bus's members. */
  public TlsIdentity obtain(Function<ApiRequest, ApiResponse> api) {
    return obtain(api, SelfSignedCertificate::identity);
  }

  /**
   * Blocks on {@code api}. A {@link StartupException} is for an administrator to mend, and any
   * other failure may pass.
   */
  public TlsIdentity obtain(
      Function<ApiRequest, ApiResponse> api, Supplier<TlsIdentity> generator) {
    String path = ApiPaths.object(SECRET, namespace, name);
    JsonNode secret = accepted(api.apply(ApiRequest.get(path)));
    if (secret.path("data").valueStream().allMatch(value -> value.asString().isEmpty())) {
      // The copy carries the resourceVersion, so of two replicas that try, only one succeeds.
      JsonNode filled = filled(secret, generator.get());
      ApiResponse response = api.apply(ApiRequest.put(path, () -> filled));
      if (response.conflict()) {
        return obtain(api, generator);
      }
      secret = accepted(response);
      LOG.info("Made a key and a certificate, and saved them in {}", this);
    }
    return new TlsIdentity(
        field(secret, TlsIdentity.AUTHORITY),
        field(secret, TlsIdentity.CERTIFICATE),
        field(secret, TlsIdentity.KEY));
  }

  @Override
  public String toString() {
    return "the Secret " + namespace + "/" + name;
  }

  private JsonNode accepted(ApiResponse response) {
    if (response.notFound()) {
      throw new StartupException(
          "%s does not exist. Create it empty: kubectl create secret generic -n %s %s"
              .formatted(this, namespace, name));
    }
    if (response.code() == 403 || response.code() == 422) {
      throw new StartupException("cannot get and update %s: %s".formatted(this, response.words()));
    }
    if (!response.ok()) {
      throw new IllegalStateException(response.words());
    }
    return response.json();
  }

  private static JsonNode filled(JsonNode secret, TlsIdentity identity) {
    ObjectNode copy = (ObjectNode) secret.deepCopy();
    copy.putObject("stringData")
        .put(TlsIdentity.AUTHORITY, identity.authority())
        .put(TlsIdentity.CERTIFICATE, identity.certificate())
        .put(TlsIdentity.KEY, identity.key());
    return copy;
  }

  private static String field(JsonNode secret, String name) {
    return new String(Base64.getDecoder().decode(Json.text(secret.path("data"), name)), UTF_8);
  }
}
