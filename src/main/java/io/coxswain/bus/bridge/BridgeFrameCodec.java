package io.coxswain.bus.bridge;

import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.core.parsetools.RecordParser;
import java.util.function.Consumer;

/**
 * Encodes and decodes the bridge's frames: a four-byte big-endian length, then a JSON object. An
 * instance decodes the input of one connection, on the bus's event loop.
 */
final class BridgeFrameCodec implements Handler<Buffer> {
  /**
   * Well above the size limit of a request. Most oversized requests are therefore still parsed, and
   * their error goes to their reply address.
   */
  private static final int MAX_FRAME_BYTES = 64 * 1024;

  private final RecordParser parser = RecordParser.newFixed(Integer.BYTES, this::readLength);
  private final Consumer<JsonObject> onFrame;
  private final Consumer<String> onError;

  BridgeFrameCodec(Consumer<JsonObject> onFrame, Consumer<String> onError) {
    this.onFrame = onFrame;
    this.onError = onError;
  }

  static Buffer message(String address, JsonObject body, boolean isReply) {
    return frame(
        JsonObject.of(
            "type",
            "message",
            "address",
            address,
            "headers",
            JsonObject.of(),
            "body",
            body,
            "send",
            isReply));
  }

  static Buffer failure(String source, String replyAddress, ReplyException failure) {
    return frame(
        JsonObject.of("type", "err", "address", replyAddress, "sourceAddress", source)
            .put("failureCode", failure.failureCode())
            .put("failureType", failure.failureType().name())
            .put("message", failure.getMessage()));
  }

  static Buffer error(String name) {
    return frame(JsonObject.of("type", "err", "message", name));
  }

  static Buffer frame(JsonObject content) {
    Buffer json = content.toBuffer();
    return Buffer.buffer(Integer.BYTES + json.length()).appendInt(json.length()).appendBuffer(json);
  }

  @Override
  public void handle(Buffer bytes) {
    parser.handle(bytes);
  }

  private void readLength(Buffer header) {
    long length = header.getUnsignedInt(0);
    if (length == 0) {
      onError.accept("invalid_json");
    } else if (length > MAX_FRAME_BYTES) {
      onError.accept("frame_too_large");
      skip(length);
    } else {
      expect((int) length, this::readContent);
    }
  }

  private void readContent(Buffer content) {
    expect(Integer.BYTES, this::readLength);
    JsonObject frame;
    try {
      frame = new JsonObject(content);
    } catch (DecodeException e) {
      onError.accept("invalid_json");
      return;
    }
    onFrame.accept(frame);
  }

  private void skip(long remaining) {
    if (remaining == 0) {
      expect(Integer.BYTES, this::readLength);
    } else {
      expect((int) Math.min(remaining, MAX_FRAME_BYTES), part -> skip(remaining - part.length()));
    }
  }

  private void expect(int bytes, Handler<Buffer> next) {
    parser.fixedSizeMode(bytes);
    parser.handler(next);
  }
}
