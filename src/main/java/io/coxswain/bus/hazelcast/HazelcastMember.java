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
import io.coxswain.text.Words;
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
 * Makes a Vert.x a member of the clustered event bus. Hazelcast only keeps the list of members and
 * subscriptions, and this is the only class that loads it.
 */
public final class HazelcastMember {
  private static final Logger LOG = LoggerFactory.getLogger(HazelcastMember.class);

  /** What is written to a frozen peer piles up until a ping goes unanswered. */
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
          // The defaults grow with the node's cores, and a few entries need none of that.
          Map.entry("hazelcast.operation.thread.count", "1"),
          Map.entry("hazelcast.operation.generic.thread.count", "1"),
          Map.entry("hazelcast.operation.response.thread.count", "1"),
          Map.entry("hazelcast.io.thread.count", "1"),
          Map.entry("hazelcast.event.thread.count", "2"));

  private HazelcastMember() {}

  /** Slow to return, so not for an event loop. */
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
                .setTrustAll(false) // or events would go to any peer that subscribes
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(tls.own())
                .setTrustOptions(tls.trusted()));
    HazelcastClusterManager manager = new HazelcastClusterManager(config(options));
    return Vertx.builder()
        .with(base.setEventBusOptions(bus))
        .withClusterManager(manager)
        .buildClustered()
        .map(
            vertx -> {
              vertx.eventBus().serializableChecker(name -> false);
              vertx.eventBus().clusterSerializableChecker(name -> false);
              report(manager.getHazelcastInstance().getCluster());
              return vertx;
            });
  }

  static Config config(ClusterOptions options) {
    // Parts of Hazelcast log before they have seen a configuration.
    System.setProperty("hazelcast.logging.type", "slf4j");
    Config config = new Config().setClusterName(options.name());
    PROPERTIES.forEach(config::setProperty);
    config.getMetricsConfig().setEnabled(false);
    config.addMultiMapConfig(new MultiMapConfig("__vertx.subs").setValueCollectionType("SET"));
    DeserializationAllowList.restrict(config);

    // With an endpoint for members alone, Hazelcast's client and REST protocols are not served.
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

  private static void report(Cluster cluster) {
    cluster.addMembershipListener(
        new MembershipAdapter() {
          @Override
          public void memberAdded(MembershipEvent event) {
            report(event.getMembers().size());
          }

          @Override
          public void memberRemoved(MembershipEvent event) {
            report(event.getMembers().size());
          }
        });
    report(cluster.getMembers().size());
  }

  private static void report(int members) {
    LOG.info("The event bus has {}", Words.count(members, "member"));
  }

  /** Left to itself, Hazelcast picks an address, and listens on all. */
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
