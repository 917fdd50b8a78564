package io.coxswain.bus.hazelcast;

import io.coxswain.bus.ListenAddress;
import io.coxswain.tls.TlsSecret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How this process takes part in the clustered event bus.
 *
 * @param name members join only those of the same name
 * @param messages where the bus's messages arrive
 * @param membership where Hazelcast listens
 * @param members each {@code host:port}; a name stands for all of its addresses
 */
public record ClusterOptions(
    String name,
    ListenAddress messages,
    ListenAddress membership,
    List<String> members,
    Optional<Path> tlsDirectory,
    Optional<TlsSecret> tlsSecret) {}
