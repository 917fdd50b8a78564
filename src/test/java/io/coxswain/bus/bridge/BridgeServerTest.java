package io.coxswain.bus.bridge;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.bus.ListenAddress;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.bridge.BridgeOptions;
import io.vertx.ext.bridge.PermittedOptions;
import io.vertx.ext.eventbus.bridge.tcp.TcpEventBusBridge;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BridgeServerTest {
  private static final JsonObject BODY = JsonObject.of("name", "é");

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context loop = vertx.getOrCreateContext();
  private final BridgeServer bridge =
      new BridgeServer(
          (address, body, abandoned) ->
              address == BusAddress.LIST
                  ? Future.succeededFuture(BODY)
                  : Future.failedFuture(Failure.NO_SUCH_JOB.because("none")));

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void theFramesMatchThoseOfVertxsOwnBridge() throws IOException {
    vertx.eventBus().consumer(BusAddress.LIST.address(), message -> message.reply(BODY));
    vertx.eventBus().consumer(BusAddress.GET.address(), message -> message.fail(404, "none"));
    int reference = TestBus.freePort();
    BridgeOptions permitted =
        new BridgeOptions()
            .addInboundPermitted(new PermittedOptions().setAddressRegex("coxswain.v1.jobs.*"))
            .addOutboundPermitted(new PermittedOptions().setAddress(BusAddress.EVENTS.address()));
    TcpEventBusBridge.create(vertx, permitted).listen(reference, "127.0.0.1").await();

    try (BridgeSocket ours = new BridgeSocket(listen(Optional.empty()));
        BridgeSocket theirs = new BridgeSocket(reference)) {
      for (String frame :
          List.of(
              "{'type': 'ping'}",
              "{'type': 'send', 'address': 'coxswain.v1.jobs.list', 'replyAddress': 'a', 'body':"
                  + " {}}",
              "{'type': 'send', 'address': 'coxswain.v1.jobs.get', 'replyAddress': 'b', 'body':"
                  + " {}}",
              "{'type': 'send', 'address': 'elsewhere', 'replyAddress': 'c', 'body': {}}",
              "{'type': 'register', 'address': 'elsewhere'}",
              "{'type': 'unregister', 'address': 'coxswain.v1.events'}")) {
        assertThat(ours.exchange(frame)).as(frame).isEqualTo(theirs.exchange(frame));
      }
      ours.subscribe();
      theirs.subscribe();
      publish(BODY);
      vertx.eventBus().publish(BusAddress.EVENTS.address(), BODY);
      assertThat(ours.read()).isEqualTo(theirs.read());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'type': 'publish', 'address': 'coxswain.v1.events', 'body': {}}           | access_denied
          {'type': 'send', 'address': 'coxswain.v1.events', 'replyAddress': 'a'}     | access_denied
          {'type': 'send', 'address': 'coxswain.internal.jobs', 'replyAddress': 'a'} | access_denied
          {'type': 'register', 'address': 'coxswain.v1.jobs.get'}                    | access_denied
          {'type': 'send', 'address': 'coxswain.v1.jobs.list'}                       | invalid_reply_address
          {'type': 'send', 'address': 7}                                             | missing_address
          {'type': ['send']}                                                         | unknown_type
          {'type':                                                                   | invalid_json
          [1]                                                                        | invalid_json
          null                                                                       | invalid_json
          ""                                                                         | invalid_json
          """)
  void aBadFrameGetsAnErrorAndTheConnectionStaysOpen(String frame, String error)
      throws IOException {
    try (BridgeSocket client = new BridgeSocket(listen(Optional.empty()))) {
      assertThat(client.exchange(frame)).isEqualTo(JsonObject.of("type", "err", "message", error));
      client.sync();
    }
  }

  @Test
  void anOversizedFrameIsSkipped() throws IOException {
    try (BridgeSocket client = new BridgeSocket(listen(Optional.empty()))) {
      assertThat(client.exchange("x".repeat(1_000_000)).getString("message"))
          .isEqualTo("frame_too_large");
      client.sync();
    }
  }

  @Test
  void aClientThatDoesNotReadIsDroppedAndTheOthersMissNothing() throws IOException {
    int port = listen(Optional.empty());
    int events = 200;
    try (BridgeSocket stalled = new BridgeSocket(port);
        BridgeSocket healthy = new BridgeSocket(port)) {
      stalled.subscribe();
      healthy.subscribe();
      for (int number = 0; number < events; number++) {
        publish(JsonObject.of("number", number, "cause", "x".repeat(100_000)));
        assertThat(healthy.read().getJsonObject("body").getInteger("number")).isEqualTo(number);
      }

      assertThatThrownBy(
              () -> {
                for (int number = 0; number < events; number++) {
                  stalled.read();
                }
              })
          .isInstanceOf(EOFException.class);
    }
  }

  @Test
  void aDroppedClientLosesItsConnectionEvenIfItNeverReadsAgain() throws IOException {
    try (BridgeSocket frozen = new BridgeSocket(listen(Optional.empty()))) {
      frozen.subscribe();
      JsonObject event = JsonObject.of("cause", "x".repeat(100_000));
      for (int number = 0; number < 200; number++) {
        publish(event);
      }

      eventually(
          () ->
              assertThatThrownBy(() -> frozen.send("{'type': 'ping'}"))
                  .isInstanceOf(IOException.class));
    }
  }

  @Test
  void withTlsOnlyATrustedCertificateIsAccepted() throws Exception {
    TlsIdentity identity = TestBus.newIdentity();
    int port = listen(Optional.of(identity));

    ping(port, identity, keysOf(identity));
    for (KeyManager[] keys : List.of(keysOf(TestBus.newIdentity()), new KeyManager[0])) {
      assertThatThrownBy(() -> ping(port, identity, keys))
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(SocketTimeoutException.class);
    }
  }

  private KeyManager[] keysOf(TlsIdentity identity) throws Exception {
    return identity.keyCertOptions().getKeyManagerFactory(vertx).getKeyManagers();
  }

  private void ping(int port, TlsIdentity server, KeyManager[] keys) throws Exception {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys, server.trustOptions().getTrustManagerFactory(vertx).getTrustManagers(), null);
    try (BridgeSocket client =
        new BridgeSocket(tls.getSocketFactory().createSocket(TestBus.LOOPBACK, port))) {
      client.sync();
    }
  }

  private int listen(Optional<TlsIdentity> identity) {
    return bridge.listen(vertx, new ListenAddress(TestBus.LOOPBACK, 0), identity).await();
  }

  private void publish(JsonObject event) {
    loop.runOnContext(unused -> bridge.publish(event));
  }
}
