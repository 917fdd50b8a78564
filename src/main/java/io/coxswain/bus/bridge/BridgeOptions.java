package io.coxswain.bus.bridge;

import io.coxswain.bus.ListenAddress;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where the TCP bridge listens, and whether it requires mutual TLS.
 *
 * @param tlsDirectory holds the certificate, its key and the CA for client certificates. Empty
 *     means no TLS.
 */
public record BridgeOptions(ListenAddress endpoint, Optional<Path> tlsDirectory) {}
