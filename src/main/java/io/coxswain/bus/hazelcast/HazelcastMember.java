package io.coxswain.bus.hazelcast;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.spi.MemberAddressProvider;
import io.coxswain.text.MessageText;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates a clustered Vert.x that has joined the event bus. Hazelcast only tracks the members and
 * their subscriptions, while Vert.x carries the messages. No Hazelcast class is loaded unless this
 * class is used.
 */
public final class HazelcastMember {
  private static final Logger LOG = LoggerFactory.getLogger(HazelcastMember.class);

  /** Kept short, because messages to a frozen peer pile up in memory until a ping times out. */
  private static final int PING_MILLIS = 5_000;

  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          Map.entry("hazelcast.phone.home.enabled", "false"),
          Map.entry("hazelcast.health.monitoring.level", "OFF"),
          Map.entry("hazelcast.heartbeat.interval.seconds", "1"),
          Map.entry("hazelcast.max.no.heartbeat.seconds", "10"),
          Map.entry("hazelcast.merge.first.run.delay.seconds", "5"),
          Map.entry("hazelcast.merge.next.run.delay.seconds", "5"),
          Map.entry("hazelcast.wait.seconds.before.join", "0"),
          Map.entry("hazelcast.socket.connect.timeout.seconds", "5"),
          // The default thread counts grow with the node's cores, but this cluster stores only a
          // few entries.
          Map.entry("hazelcast.operation.thread.count", "1"),
          Map.entry("hazelcast.operation.generic.thread.count", "1"),
          Map.entry("hazelcast.operation.response.thread.count", "1"),
          Map.entry("hazelcast.io.thread.count", "1"),
          Map.entry("hazelcast.event.thread.count", "2"));

  private HazelcastMember() {}

  /** Blocks before it returns, so it must not be called on an event loop. */
  public static Future<Vertx> join(
      VertxOptions base, ClusterOptions options, Optional<TlsIdentity> identity) {
    EventBusOptions bus =
        new EventBusOptions()
            .setHost(options.messages().address())
            .setPort(options.messages().port())
            .setConnectTimeout(PING_MILLIS)
            .setClusterPingInterval(PING_MILLIS)
            .setClusterPingReplyInterval(PING_MILLIS);
    identity.ifPresent(
        tls ->
            bus.setSsl(true)
                .setTrustAll(false) // The default would send events to any peer that subscribes.
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(tls.keyCertOptions())
                .setTrustOptions(tls.trustOptions()));
    HazelcastClusterManager manager = new HazelcastClusterManager(config(options));
    return Vertx.builder()
        .with(base.setEventBusOptions(bus))
        .withClusterManager(manager)
        .buildClustered()
        .map(
            vertx -> {
              vertx.eventBus().serializableChecker(name -> false);
              vertx.eventBus().clusterSerializableChecker(name -> false);
              logMembershipChanges(manager.getHazelcastInstance().getCluster());
              return vertx;
            });
  }

  static Config config(ClusterOptions options) {
    // This is a system property because parts of Hazelcast log before they read the Config.
    System.setProperty("hazelcast.logging.type", "slf4j");
    Config config = new Config().setClusterName(options.name());
    PROPERTIES.forEach(config::setProperty);
    config.getMetricsConfig().setEnabled(false);
    config.addMultiMapConfig(new MultiMapConfig("__vertx.subs").setValueCollectionType("SET"));
    DeserializationAllowList.applyTo(config);

    // Configuring only a member endpoint turns off Hazelcast's client and REST protocols.
    ServerSocketEndpointConfig endpoint =
        new ServerSocketEndpointConfig()
            .setPort(options.membership().port())
            .setPortAutoIncrement(false)
            .setReuseAddress(true);
    config.getAdvancedNetworkConfig().setEnabled(true).setMemberEndpointConfig(endpoint);
    config
        .getAdvancedNetworkConfig()
        .getMemberAddressProviderConfig()
        .setEnabled(true)
        .setImplementation(new FixedAddress(options.membership().socket()));

    JoinConfig join = config.getAdvancedNetworkConfig().getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.setTcpIpConfig(
        new MemberAddressResolver(options.members())
            .setEnabled(true)
            .setConnectionTimeoutSeconds(2));
    return config;
  }

  private static void logMembershipChanges(Cluster cluster) {
    cluster.addMembershipListener(
        new MembershipAdapter() {
          @Override
          public void memberAdded(MembershipEvent event) {
            logMemberCount(event.getMembers().size());
          }

          @Override
          public void memberRemoved(MembershipEvent event) {
            logMemberCount(event.getMembers().size());
          }
        });
    logMemberCount(cluster.getMembers().size());
  }

  private static void logMemberCount(int members) {
    LOG.info("The event bus has {}", MessageText.count(members, "member"));
  }

  /** Without this, Hazelcast would choose its own public address and listen on all interfaces. */
  private record FixedAddress(InetSocketAddress address) implements MemberAddressProvider {
    @Override
    public InetSocketAddress getBindAddress() {
      return address;
    }

    @Override
    public InetSocketAddress getBindAddress(EndpointQualifier qualifier) {
      return address;
    }

    @Override
    public InetSocketAddress getPublicAddress() {
      return address;
    }

    @Override
    public InetSocketAddress getPublicAddress(EndpointQualifier qualifier) {
      return address;
    }
  }
}
