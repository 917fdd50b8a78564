package io.coxswain.bus.bridge;

import io.coxswain.bus.ListenAddress;
import java.nio.file.Path;
import java.util.Optional;

/** Where the TCP bridge listens, and whom it lets in. */
public record BridgeOptions(ListenAddress endpoint, Optional<Path> tlsDirectory) {}
