package io.coxswain.http;

import io.coxswain.tls.TlsSecret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The HTTPS port, and where its certificate comes from. If neither a directory nor a Secret is
 * given, the process generates a certificate and keeps it in memory.
 *
 * @param port zero picks a free port
 * @param names the host names and addresses that a generated certificate is valid for
 */
public record HttpsOptions(
    int port, Optional<Path> directory, Optional<TlsSecret> secret, List<String> names) {}
