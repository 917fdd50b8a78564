package io.coxswain.bus.hazelcast;

import com.hazelcast.config.TcpIpConfig;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Resolves the configured members to IP addresses each time that Hazelcast looks for peers. It is
 * called on Hazelcast's threads.
 *
 * <p>Given a host name, Hazelcast would try only its first address. For a headless Service that is
 * the pod's own, so the replicas would never find each other.
 */
final class MemberAddressResolver extends TcpIpConfig {
  private static final Logger LOG = LoggerFactory.getLogger(MemberAddressResolver.class);

  private final List<String> configuredMembers;
  private final Set<String> unresolvedHosts = ConcurrentHashMap.newKeySet();

  /** Each member has the form {@code host:port}. */
  MemberAddressResolver(List<String> configuredMembers) {
    this.configuredMembers = configuredMembers;
  }

  @Override
  public List<String> getMembers() {
    return configuredMembers.stream().flatMap(this::resolve).toList();
  }

  private Stream<String> resolve(String member) {
    int colon = member.lastIndexOf(':');
    String host = member.substring(0, colon);
    try {
      InetAddress[] addresses = InetAddress.getAllByName(host);
      unresolvedHosts.remove(host);
      return Arrays.stream(addresses).map(address -> literal(address) + member.substring(colon));
    } catch (UnknownHostException e) {
      if (unresolvedHosts.add(host)) {
        LOG.warn("{}, in bus.members, has no address yet", host);
      }
      return Stream.empty();
    }
  }

  private static String literal(InetAddress address) {
    String text = address.getHostAddress();
    return address instanceof Inet6Address ? "[" + text + "]" : text;
  }
}
