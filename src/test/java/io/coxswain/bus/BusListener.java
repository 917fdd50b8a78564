package io.coxswain.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Joins the clustered event bus from this JVM, and records every event. */
final class BusListener implements AutoCloseable {
  private final List<JsonObject> events = new CopyOnWriteArrayList<>();
  private final Vertx vertx;

  BusListener(String member, TlsIdentity identity) {
    vertx = TestBus.join(member, identity);
    bus()
        .serializableChecker(name -> true) // so that a test can send what the operator refuses
        .<JsonObject>consumer(BusAddress.EVENTS.address(), event -> events.add(event.body()))
        .completion()
        .await();
  }

  EventBus bus() {
    return vertx.eventBus();
  }

  JsonObject ask(BusAddress address, Object body) {
    return bus().<JsonObject>request(address.address(), body).await().body();
  }

  void assertFails(BusAddress address, Object body, int code, String words) {
    ReplyException failure = catchThrowableOfType(ReplyException.class, () -> ask(address, body));
    assertThat(failure).hasMessageContaining(words);
    assertThat(failure.failureCode()).isEqualTo(code);
  }

  List<JsonObject> events(String job) {
    return events.stream().filter(event -> event.getString("name").equals(job)).toList();
  }

  List<String> eventTypes(String job) {
    return events(job).stream().map(event -> event.getString("type")).toList();
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
