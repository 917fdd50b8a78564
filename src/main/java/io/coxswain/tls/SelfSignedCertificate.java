package io.coxswain.tls;

import io.coxswain.kube.StartupException;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * Generates a key and a self-signed certificate, which is also the only certificate that the
 * identity trusts.
 */
public final class SelfSignedCertificate {
  // The start is early enough for any clock that is behind. Nothing would renew the certificate, so
  // it ends on the date that RFC 5280 reserves for a certificate that never expires.
  private static final Instant VALID_FROM = Instant.parse("2020-01-01T00:00:00Z");
  private static final Instant VALID_UNTIL = Instant.parse("9999-12-31T23:59:59Z");

  private static final SecureRandom RANDOM = new SecureRandom();

  private SelfSignedCertificate() {}

  /**
   * Generates an identity for mutual TLS on the event bus. Whoever has a copy of it is a member.
   */
  public static TlsIdentity forEventBus() {
    return create("coxswain-bus", List.of());
  }

  /** Generates an identity for a server that clients reach by these host names and IP addresses. */
  public static TlsIdentity forServer(List<String> hosts) {
    return create("coxswain", hosts);
  }

  private static TlsIdentity create(String commonName, List<String> hosts) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      String certificate = pem("CERTIFICATE", certify(keys, commonName, hosts));
      return new TlsIdentity(
          certificate, certificate, pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
      throw new StartupException("this Java runtime cannot make a P-256 certificate: " + e, e);
    }
  }

  private static byte[] certify(KeyPair keys, String commonName, List<String> hosts)
      throws IOException, OperatorCreationException {
    X500Name name = new X500Name("CN=" + commonName);
    X509v3CertificateBuilder builder =
        new JcaX509v3CertificateBuilder(
            name,
            new BigInteger(120, RANDOM).setBit(0),
            Date.from(VALID_FROM),
            Date.from(VALID_UNTIL),
            name,
            keys.getPublic());
    // It is not a CA, so a client that trusts this certificate trusts it for these hosts only.
    builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
    KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    if (!hosts.isEmpty()) {
      GeneralName[] names =
          hosts.stream()
              .distinct()
              .map(SelfSignedCertificate::alternativeName)
              .toArray(GeneralName[]::new);
      builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    }
    return builder
        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
        .getEncoded();
  }

  private static GeneralName alternativeName(String host) {
    return new GeneralName(
        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static String pem(String label, byte[] content) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(label, content));
    }
    return text.toString();
  }
}
