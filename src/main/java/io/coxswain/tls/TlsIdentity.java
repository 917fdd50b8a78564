package io.coxswain.tls;

import io.coxswain.kube.StartupException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One side of mutual TLS, in PEM: whom it trusts, and who it is. */
public record TlsIdentity(String authority, String certificate, String key) {
  // The names that cert-manager gives them in a Secret, and so in a mounted directory.
  public static final String AUTHORITY = "ca.crt";
  public static final String CERTIFICATE = "tls.crt";
  public static final String KEY = "tls.key";

  public static TlsIdentity read(Path directory) {
    return new TlsIdentity(
        text(directory, AUTHORITY), text(directory, CERTIFICATE), text(directory, KEY));
  }

  /** For a server that asks for no client certificate, and so needs no authority. */
  public static TlsIdentity readWithoutAuthority(Path directory) {
    return new TlsIdentity("", text(directory, CERTIFICATE), text(directory, KEY));
  }

  public PemKeyCertOptions own() {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(certificate))
        .setKeyValue(Buffer.buffer(key));
  }

  public PemTrustOptions trusted() {
    return new PemTrustOptions().addCertValue(Buffer.buffer(authority));
  }

  /** Itself, or a {@link StartupException} that names where the unusable text came from. */
  public TlsIdentity checked(Vertx vertx, Object source) {
    try {
      own().getKeyManagerFactory(vertx);
      trusted().getTrustManagerFactory(vertx);
      return this;
    } catch (Exception e) {
      throw new StartupException(
          "%s must hold %s, %s and an unencrypted %s, in PEM: %s"
              .formatted(source, AUTHORITY, CERTIFICATE, KEY, e.getMessage()),
          e);
    }
  }

  /** Keeps the key out of logs. */
  @Override
  public String toString() {
    return "a TLS identity";
  }

  private static String text(Path directory, String name) {
    try {
      return Files.readString(directory.resolve(name));
    } catch (IOException e) {
      throw new StartupException(
          "cannot read %s (%s). The directory must hold that file, in PEM"
              .formatted(directory.resolve(name), e.getClass().getSimpleName()),
          e);
    }
  }
}
