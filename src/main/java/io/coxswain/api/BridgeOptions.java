package io.coxswain.api;

import io.coxswain.cluster.ListenAddress;
import java.nio.file.Path;
import java.util.Optional;

/** Where the TCP bridge listens, and whom it lets in. */
public record BridgeOptions(ListenAddress endpoint, Optional<Path> tlsDirectory) {}
