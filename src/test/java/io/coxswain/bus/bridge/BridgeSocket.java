package io.coxswain.bus.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.testing.Await;
import io.vertx.core.json.JsonObject;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;

/** A blocking client for the TCP bridge. Tests write its JSON with single quotes. */
public final class BridgeSocket implements AutoCloseable {
  private final Socket socket;

  public BridgeSocket(int port) throws IOException {
    this(new Socket(TestBus.LOOPBACK, port));
  }

  BridgeSocket(Socket socket) throws IOException {
    this.socket = socket;
    socket.setSoTimeout((int) Await.LIMIT.toMillis());
    socket.setTcpNoDelay(true);
  }

  void send(String frame) throws IOException {
    byte[] content = frame.replace('\'', '"').getBytes(UTF_8);
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeInt(content.length);
    out.write(content);
  }

  public JsonObject read() throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    byte[] content = new byte[in.readInt()];
    in.readFully(content);
    return new JsonObject(new String(content, UTF_8));
  }

  JsonObject exchange(String frame) throws IOException {
    send(frame);
    return read();
  }

  /** Sends a request, and does not wait for its reply. */
  public void ask(BusAddress address, String body) throws IOException {
    send(
        "{'type': 'send', 'address': '%s', 'replyAddress': 'me', 'body': %s}"
            .formatted(address.address(), body));
  }

  /** Returns once the server has read every frame that was sent before. */
  void sync() throws IOException {
    assertThat(exchange("{'type': 'ping'}").getString("type")).isEqualTo("pong");
  }

  public void subscribe() throws IOException {
    send("{'type': 'register', 'address': 'coxswain.v1.events'}");
    sync();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
