package io.coxswain.kube;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.impl.HttpServerConnection;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;

/**
 * Reaches the Netty channel under a Vert.x connection, for two things that Vert.x has no public API
 * for. No other class may use Vert.x's {@code impl} and {@code internal} packages, so this is the
 * one to check when Vert.x is upgraded.
 */
public final class NettyChannels {
  private static final int MAX_CONSOLIDATED_FLUSHES = 64;

  private NettyChannels() {}

  /**
   * Closes a socket and discards its unsent data. Vert.x's own close waits until the peer has read
   * everything that was written, which a stalled peer never does.
   */
  public static void closeNow(NetSocket socket) {
    var unused = ((NetSocketInternal) socket).channelHandlerContext().close();
  }

  /** Closes a connection of an HTTP server in the same way as {@link #closeNow(NetSocket)}. */
  public static void closeNow(HttpConnection connection) {
    var unused = ((HttpServerConnection) connection).channelHandlerContext().close();
  }

  /**
   * Makes a connection send everything that one turn of the event loop writes in a single flush.
   * Vert.x flushes each request's headers and body separately, and TLS records and system calls are
   * most of the cost of a request.
   */
  public static void consolidateFlushes(HttpConnection connection) {
    if (connection instanceof ConnectionBase base) {
      ChannelPipeline pipeline = base.channel().pipeline();
      if (pipeline.get(FlushConsolidationHandler.class) == null) {
        pipeline.addBefore(
            base.channelHandlerContext().name(),
            null,
            new FlushConsolidationHandler(MAX_CONSOLIDATED_FLUSHES, true));
      }
    }
  }
}
