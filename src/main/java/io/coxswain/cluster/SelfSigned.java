package io.coxswain.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.coxswain.kube.StartupException;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/**
 * Makes an identity that trusts only itself, so that whoever holds a copy is a member. The JDK can
 * sign but not lay out a certificate, and its few fields (RFC 5280, 4.1) are not worth a library.
 */
final class SelfSigned {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final byte[] ECDSA_WITH_SHA256 =
      HexFormat.of().parseHex("300a06082a8648ce3d040302");

  /** No clock is too far behind for it, and it never expires: nobody would be there to renew it. */
  private static final byte[] ALWAYS_VALID =
      der(
          SEQUENCE,
          der(UTC_TIME, "200101000000Z".getBytes(US_ASCII)),
          der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));

  private static final SecureRandom RANDOM = new SecureRandom();

  private SelfSigned() {}

  static TlsIdentity identity() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      String certificate = pem("CERTIFICATE", certify(keys));
      return new TlsIdentity(
          certificate, certificate, pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new StartupException("this Java runtime cannot make a P-256 key: " + e, e);
    }
  }

  private static byte[] certify(KeyPair keys) throws GeneralSecurityException {
    byte[] name = new X500Principal("CN=coxswain-bus").getEncoded();
    byte[] serial = der(INTEGER, new BigInteger(120, RANDOM).setBit(0).toByteArray());
    byte[] publicKey = keys.getPublic().getEncoded();
    byte[] claims = der(SEQUENCE, serial, ECDSA_WITH_SHA256, name, ALWAYS_VALID, name, publicKey);
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(claims);
    byte[] noUnusedBits = {0};
    return der(SEQUENCE, claims, ECDSA_WITH_SHA256, der(BIT_STRING, noUnusedBits, signer.sign()));
  }

  /** A tag, the length in as few bytes as hold it, and the parts. */
  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    value.write(tag);
    if (length > 0xff) {
      value.write(0x82);
      value.write(length >> 8);
    } else if (length > 0x7f) {
      value.write(0x81);
    }
    value.write(length);
    Arrays.stream(parts).forEach(value::writeBytes);
    return value.toByteArray();
  }

  private static String pem(String label, byte[] content) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
