package io.coxswain.http;

import io.coxswain.tls.TlsSecret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where HTTPS is served, and where its certificate comes from. With neither a directory nor a
 * Secret, the process generates one and keeps it in memory.
 *
 * @param port 0 for any that is free
 * @param names what a generated certificate is valid for
 */
public record HttpsOptions(
    int port, Optional<Path> directory, Optional<TlsSecret> secret, List<String> names) {}
