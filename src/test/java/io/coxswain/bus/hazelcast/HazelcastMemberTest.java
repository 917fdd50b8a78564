package io.coxswain.bus.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.nio.serialization.genericrecord.GenericRecord;
import com.hazelcast.nio.serialization.genericrecord.GenericRecordBuilder;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import java.io.Serializable;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HazelcastMemberTest {
  private final int port = TestBus.freePort();
  private final Config config = HazelcastMember.config(TestBus.options(port, "127.0.0.1:" + port));

  record JavaSerialized(String text) implements Serializable {}

  record Reflected(String text) {}

  @Test
  void hazelcastContactsNobodyButTheMembers() {
    JoinConfig join = config.getAdvancedNetworkConfig().getJoin();

    assertThat(config.getProperty("hazelcast.phone.home.enabled")).isEqualTo("false");
    assertThat(join.getMulticastConfig().isEnabled()).isFalse();
    assertThat(join.isAutoDetectionEnabled()).isFalse();
  }

  @Test
  void hazelcastIsGivenAddressesAndNeverAName() {
    assertThat(new MemberAddressResolver(List.of("localhost:7", "[::1]:8")).getMembers())
        .contains("127.0.0.1:7", "[0:0:0:0:0:0:0:1]:8")
        .noneMatch(member -> member.contains("localhost"));
  }

  @Test
  void aMemberDeserializesOnlyTheClassesThatTheBusNeeds() {
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    try {
      IMap<String, Object> values = member.getMap("values");
      values.set("ours", new JavaSerialized("text"));
      values.set("the JDK's", new Random(1));
      values.set(
          "compact",
          GenericRecordBuilder.compact(Reflected.class.getName()).setString("text", "").build());
      values.set("needed", new RetryableHazelcastException("again", new IllegalStateException()));

      assertThatThrownBy(() -> values.get("ours")).hasMessageContaining("not allowed");
      assertThatThrownBy(() -> values.get("the JDK's")).hasMessageContaining("not allowed");
      assertThat(values.get("compact")).isInstanceOf(GenericRecord.class);
      assertThat(values.get("needed")).isInstanceOf(RetryableHazelcastException.class);
    } finally {
      member.getLifecycleService().terminate();
    }
  }
}
