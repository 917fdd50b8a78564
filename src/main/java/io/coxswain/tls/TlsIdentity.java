package io.coxswain.tls;

import io.coxswain.kube.StartupException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Holds a certificate, its private key and the CA certificate that peers are checked against, all
 * in PEM.
 */
public record TlsIdentity(String authority, String certificate, String key) {
  // These are cert-manager's keys in a Secret, and so the file names where one is mounted.
  public static final String AUTHORITY = "ca.crt";
  public static final String CERTIFICATE = "tls.crt";
  public static final String KEY = "tls.key";

  public static TlsIdentity read(Path directory) {
    return new TlsIdentity(
        readFile(directory, AUTHORITY), readFile(directory, CERTIFICATE), readFile(directory, KEY));
  }

  /**
   * Reads the identity of a server that does not ask for client certificates, and so needs no CA.
   */
  public static TlsIdentity readWithoutAuthority(Path directory) {
    return new TlsIdentity("", readFile(directory, CERTIFICATE), readFile(directory, KEY));
  }

  public PemKeyCertOptions keyCertOptions() {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(certificate))
        .setKeyValue(Buffer.buffer(key));
  }

  public PemTrustOptions trustOptions() {
    return new PemTrustOptions().addCertValue(Buffer.buffer(authority));
  }

  /**
   * Returns this identity if its PEM can be loaded, and otherwise throws a {@link StartupException}
   * that names the source.
   */
  public TlsIdentity checked(Vertx vertx, Object source) {
    try {
      keyCertOptions().getKeyManagerFactory(vertx);
      trustOptions().getTrustManagerFactory(vertx);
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

  private static String readFile(Path directory, String name) {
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
