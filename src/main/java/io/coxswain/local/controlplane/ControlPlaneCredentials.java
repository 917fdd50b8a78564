package io.coxswain.local.controlplane;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Creates the tokens, keys and kubeconfig of one control plane, in files that only the user can
 * read.
 */
public final class ControlPlaneCredentials {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: coxswain-local
      contexts:
        - name: coxswain-local
          context: {cluster: coxswain-local, user: admin, namespace: default}
      clusters:
        - name: coxswain-local
          cluster:
            server: https://127.0.0.1:%s
            certificate-authority-data: %s
      users:
        - name: admin
          user: {token: "%s"}
      """;

  private final Path directory;
  private final String token = newToken();
  private final String pageToken = newToken();

  private ControlPlaneCredentials(Path directory) {
    this.directory = directory;
  }

  static ControlPlaneCredentials create(Path directory) throws IOException {
    ControlPlaneCredentials credentials = new ControlPlaneCredentials(directory);
    write(
        credentials.tokens(),
        (credentials.token + ",admin,admin,system:masters\n")
            + String.join(",", credentials.pageToken, ReadOnlyUser.NAME, ReadOnlyUser.NAME + "\n"));
    write(credentials.signingKey(), newPrivateKey());
    return credentials;
  }

  String pageToken() {
    return pageToken;
  }

  Path tokens() {
    return directory.resolve("tokens.csv");
  }

  /** The key that signs service-account tokens. */
  Path signingKey() {
    return directory.resolve("service-accounts.key");
  }

  /** The API server writes this certificate and its key itself, when it first starts. */
  public Path certificate() {
    return directory.resolve("apiserver.crt");
  }

  public Path certificateKey() {
    return directory.resolve("apiserver.key");
  }

  Path kubeconfig() {
    return directory.resolve("kubeconfig");
  }

  void writeKubeconfig(int port) throws IOException {
    String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate()));
    write(kubeconfig(), KUBECONFIG.formatted(port, authority, token));
  }

  private static String newToken() {
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  private static String newPrivateKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
      String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(key);
      return "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java runtime has RSA", e);
    }
  }

  private static void write(Path file, String content) throws IOException {
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(file, content);
  }
}
