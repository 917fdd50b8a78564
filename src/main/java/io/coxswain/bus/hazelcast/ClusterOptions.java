package io.coxswain.bus.hazelcast;

import io.coxswain.bus.ListenAddress;
import io.coxswain.tls.TlsSecret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Configures how this process joins the clustered event bus.
 *
 * @param name the cluster name. Only members with the same name join each other.
 * @param messages where Vert.x listens for event-bus messages
 * @param membership where Hazelcast listens
 * @param members where to look for other members, each as {@code host:port}. A host name stands for
 *     all of its addresses.
 */
public record ClusterOptions(
    String name,
    ListenAddress messages,
    ListenAddress membership,
    List<String> members,
    Optional<Path> tlsDirectory,
    Optional<TlsSecret> tlsSecret) {}
