package io.coxswain.operator.reconcile;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.Base64;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.util.OpenSSHPublicKeyUtil;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import tools.jackson.databind.node.ObjectNode;

/**
 * Generates the key with which a job's pods log in to each other. It goes straight into the request
 * that creates the Secret, so no plan, status or cache ever holds it.
 */
final class SshKeyPair {
  private SshKeyPair() {}

  /** Adds a new ECDSA P-521 key pair to a Secret. That takes too long for an event loop. */
  static ObjectNode addTo(ObjectNode secret) {
    ECKeyPairGenerator generator = new ECKeyPairGenerator();
    generator.init(
        new ECKeyGenerationParameters(
            new ECNamedDomainParameters(
                SECObjectIdentifiers.secp521r1,
                CustomNamedCurves.getByOID(SECObjectIdentifiers.secp521r1)),
            new SecureRandom()));
    AsymmetricCipherKeyPair keys = generator.generateKeyPair();
    StringWriter pem = new StringWriter();
    try {
      try (PemWriter writer = new PemWriter(pem)) {
        byte[] sec1 =
            PrivateKeyInfoFactory.createPrivateKeyInfo(keys.getPrivate())
                .parsePrivateKey()
                .toASN1Primitive()
                .getEncoded();
        writer.writeObject(new PemObject("EC PRIVATE KEY", sec1));
      }
      String publicKey =
          Base64.getEncoder()
              .encodeToString(OpenSSHPublicKeyUtil.encodePublicKey(keys.getPublic()));
      secret
          .putObject("stringData")
          .put("ssh-privatekey", pem.toString())
          .put("ssh-publickey", "ecdsa-sha2-nistp521 " + publicKey + "\n");
      return secret;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
