package io.coxswain.http;

import io.coxswain.kube.StartupException;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.util.HexFormat;
import javax.net.ssl.X509KeyManager;

/**
 * The HTTPS server's certificate and private key, verified to match each other.
 *
 * @param fingerprint the certificate's SHA-256 digest, formatted as browsers and openssl show it
 */
record ServerCertificate(TlsIdentity identity, String fingerprint) {

  /**
   * Parses and verifies the pair, which blocks. Throws a {@link StartupException} that names the
   * source if the pair is unusable.
   */
  static ServerCertificate checked(Vertx vertx, TlsIdentity identity, String source) {
    try {
      PemKeyCertOptions pem = identity.keyCertOptions();
      String alias = pem.loadKeyStore(vertx).aliases().nextElement();
      X509KeyManager keys = (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
      Certificate certificate = keys.getCertificateChain(alias)[0];
      requireMatchingKey(certificate, keys.getPrivateKey(alias));
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
      return new ServerCertificate(
          identity, HexFormat.ofDelimiter(":").withUpperCase().formatHex(digest));
    } catch (Exception e) {
      throw new StartupException(
          "%s must hold tls.crt and its unencrypted tls.key, in PEM: %s"
              .formatted(source, e.getMessage()),
          e);
    }
  }

  /**
   * A renewal can replace one file before the other. With such a mismatched pair, every handshake
   * would fail.
   */
  private static void requireMatchingKey(Certificate certificate, PrivateKey key)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the key is not the certificate's");
    }
  }
}
