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
 * Where to look for members, resolved afresh each time that Hazelcast looks. Given a name, it would
 * try only the first address, and for a headless Service the resolver puts a pod's own first.
 */
final class MemberAddressResolver extends TcpIpConfig {
  private static final Logger LOG = LoggerFactory.getLogger(MemberAddressResolver.class);

  private final List<String> named;
  private final Set<String> unknown = ConcurrentHashMap.newKeySet();

  /** Each is {@code host:port}. */
  MemberAddressResolver(List<String> named) {
    this.named = named;
  }

  @Override
  public List<String> getMembers() {
    return named.stream().flatMap(this::resolve).toList();
  }

  private Stream<String> resolve(String member) {
    int colon = member.lastIndexOf(':');
    String host = member.substring(0, colon);
    try {
      InetAddress[] addresses = InetAddress.getAllByName(host);
      unknown.remove(host);
      return Arrays.stream(addresses).map(address -> literal(address) + member.substring(colon));
    } catch (UnknownHostException e) {
      if (unknown.add(host)) {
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
