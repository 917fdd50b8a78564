import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.file.CopyOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import io.vertx.core.logging.JULLogDelegateFactory;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.Set;

/**
 * A Vert.x service that joins Coxswain's event bus, and prints a line for each step of each job. It
 * needs vertx-core and vertx-hazelcast, and no class of Coxswain's. The jar has both:
 *
 * <pre>java -cp target/coxswain.jar docs/examples/FollowJobs.java OWN_IP MEMBER [TLS_DIRECTORY]
 * </pre>
 *
 * <p>With CURSOR_FILE set, it also prints each job that finishes, and misses none while it is away.
 * That file keeps its place in the feed, which needs the operator's history.
 */
public final class FollowJobs extends VerticleBase {
  public static void main(String[] args) {
    if (args.length < 2) {
      System.err.println("usage: FollowJobs OWN_IP MEMBER_HOST:PORT [TLS_DIRECTORY]");
      System.exit(2);
    }
    // The jar has no Logback configuration, so Logback would mix debug lines into our output.
    System.setProperty(
        "vertx.logger-delegate-factory-class-name", JULLogDelegateFactory.class.getName());
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);

    EventBusOptions bus = new EventBusOptions().setHost(args[0]);
    if (args.length > 2) {
      bus.setSsl(true)
          .setTrustAll(false) // true by default, on the event bus
          .setClientAuth(ClientAuth.REQUIRED)
          .setTrustOptions(new PemTrustOptions().addCertPath(args[2] + "/ca.crt"))
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(args[2] + "/tls.crt")
                  .setKeyPath(args[2] + "/tls.key"));
    }
    Vertx vertx =
        Vertx.builder()
            .with(new VertxOptions().setEventBusOptions(bus))
            .withClusterManager(new HazelcastClusterManager(hazelcast(args[0], args[1])))
            .buildClustered()
            .await();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> vertx.close().await()));
    vertx.deployVerticle(new FollowJobs()).await();
  }

  private static Config hazelcast(String ownAddress, String member) {
    Config config =
        new Config()
            .setClusterName("coxswain")
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", ownAddress)
            // These match the operator's: how soon a silent member is removed, and then looked for.
            .setProperty("hazelcast.heartbeat.interval.seconds", "1")
            .setProperty("hazelcast.max.no.heartbeat.seconds", "10")
            .setProperty("hazelcast.merge.first.run.delay.seconds", "5")
            .setProperty("hazelcast.merge.next.run.delay.seconds", "5");
    config.getNetworkConfig().setPort(5711);
    JoinConfig join = config.getNetworkConfig().getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(true).addMember(member);
    return config;
  }

  @Override
  public Future<?> start() {
    String cursorFile = System.getenv("CURSOR_FILE");
    if (cursorFile != null) {
      followOutcomes(cursorFile);
    }
    // Subscribe before listing, so that no change is missed in between.
    return vertx
        .eventBus()
        .<JsonObject>consumer(
            "coxswain.v1.events",
            event ->
                show(event.body().getString("type"), event.body(), event.body().getString("cause")))
        .completion()
        .onSuccess(unused -> catchUp(null));
  }

  private void catchUp(String cursor) {
    vertx
        .eventBus()
        .<JsonObject>request("coxswain.v1.jobs.list", JsonObject.of("cursor", cursor))
        .onSuccess(reply -> showPage(reply.body()))
        .onFailure(
            cause -> {
              System.err.println(cause.getMessage() + "; asking again");
              vertx.setTimer(2000, unused -> catchUp(cursor));
            });
  }

  private void showPage(JsonObject page) {
    for (Object item : page.getJsonArray("items")) {
      JsonObject job = (JsonObject) item;
      show("found", job, job.getString("state"));
    }
    if (page.getString("next") == null) {
      System.out.println("caught up");
    } else {
      catchUp(page.getString("next"));
    }
  }

  private void followOutcomes(String file) {
    vertx
        .fileSystem()
        .exists(file)
        .compose(
            exists ->
                exists
                    ? vertx.fileSystem().readFile(file).map(text -> text.toString().strip())
                    : Future.succeededFuture(""))
        .compose(
            cursor ->
                vertx
                    .eventBus()
                    .<JsonObject>request(
                        "coxswain.v1.jobs.outcomes", JsonObject.of("cursor", cursor)))
        .compose(reply -> showOutcomes(reply.body(), file).map(reply.body().getBoolean("more")))
        .onSuccess(more -> vertx.setTimer(more ? 1 : 1000, unused -> followOutcomes(file)))
        .onFailure(
            cause -> {
              System.err.println(cause.getMessage());
              // Asking again would not help after these.
              if (!(cause instanceof ReplyException reply
                  && Set.of(400, 404, 410).contains(reply.failureCode()))) {
                vertx.setTimer(2000, unused -> followOutcomes(file));
              }
            });
  }

  /** A crash before a cursor is saved repeats that one job, so key what you start by its uid. */
  private Future<Void> showOutcomes(JsonObject page, String file) {
    Future<Void> done = Future.succeededFuture();
    for (Object item : page.getJsonArray("items")) {
      JsonObject job = (JsonObject) item;
      done =
          done.compose(
              unused -> {
                show("outcome", job, job.getString("state"));
                return save(file, job.getString("cursor"));
              });
    }
    return done.compose(unused -> save(file, page.getString("next")));
  }

  private Future<Void> save(String file, String cursor) {
    CopyOptions atomically = new CopyOptions().setAtomicMove(true);
    return vertx
        .fileSystem()
        .writeFile(file + ".new", Buffer.buffer(cursor))
        .compose(unused -> vertx.fileSystem().move(file + ".new", file, atomically));
  }

  private static void show(String step, JsonObject job, String cause) {
    System.out.printf(
        "%s %s %s/%s %s%n",
        step,
        job.getString("kind"),
        job.getString("namespace"),
        job.getString("name"),
        Json.encode(cause));
  }
}
