package io.coxswain.framework.mpi;

import static java.util.stream.Collectors.joining;

import io.coxswain.agent.WorkerWait;
import io.coxswain.framework.JobReadContext;
import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A launcher and the workers that it reaches over SSH.
 *
 * @param slots how many ranks each host takes
 * @param launcherHasRanks whether the launcher is a host too
 * @param hostOf a replica's name in DNS
 */
public record MpiCluster(
    MpiImplementation implementation,
    int slots,
    Role launcher,
    List<Role> workers,
    boolean launcherHasRanks,
    Function<Replica, String> hostOf) {

  /** Where sshd and ssh look for the keys of root. */
  public static final String ROOT_SSH_DIRECTORY = "/root/.ssh";

  public static final String NEEDS_NEW_PODS =
      "a launcher waits for its workers only when its pod starts";

  public static final List<ChildKind> CHILD_KINDS =
      List.of(ChildKind.CONFIG_MAP, ChildKind.SSH_KEY);

  private static final String DIRECTORY = "/etc/mpi";
  private static final String HOSTFILE = "hostfile";
  private static final String DISCOVERY_SCRIPT = "discover_hosts.sh";
  private static final int MAX_CONFIG_MAP_BYTES = 1 << 20;
  private static final int MAX_SSH_PORTS = 4;
  private static final Pattern SSHD_PORT =
      Pattern.compile("sshd\\b[^;&|\\n]{0,200}?-p[\"', ]{0,8}(\\d{2,5})\\b");

  /** The hosts of an elastic launcher come from a script, and that is the only sign of one. */
  public boolean isElastic() {
    String template = launcher.template().json();
    return template.contains(DISCOVERY_SCRIPT) || template.contains("host-discovery-script");
  }

  public RoleDependencies dependencies() {
    return RoleDependencies.launched(
        Stream.concat(Stream.of(launcher), workers.stream()).toList(), launcher.key(), isElastic());
  }

  /** Refuses a job whose hosts do not fit in a ConfigMap. */
  public void checkSize(JobReadContext job, String field) {
    long bytes = 0;
    for (Role role : workers) {
      String longest = hostOf.apply(new Replica(role.key(), role.replicas()));
      bytes +=
          (long) role.replicas()
              * (implementation.hostfileLine(longest, slots) + discoveryLine(longest)).length();
    }
    if (bytes > MAX_CONFIG_MAP_BYTES - 1024) {
      job.refuse(
          field,
          "the list of hosts would take more than the 1 MiB of a ConfigMap",
          "use fewer workers or a shorter job name");
    }
  }

  /** The ConfigMap that lists all hosts in one file, and those that run in the other. */
  public DesiredResource hostList(String name, ObjectNode metadata) {
    return new DesiredResource(
        ChildKind.CONFIG_MAP,
        name,
        false,
        running -> {
          ObjectNode body = Json.object().set("metadata", metadata);
          body.putObject("data")
              .put(
                  HOSTFILE,
                  hosts(worker -> true, false)
                      .map(host -> implementation.hostfileLine(host, slots))
                      .collect(joining()))
              .put(
                  DISCOVERY_SCRIPT,
                  hosts(running, true)
                      .map(MpiCluster::discoveryLine)
                      .collect(joining("", "#!/bin/sh\n", "")));
          return body;
        });
  }

  /** The Secret, which the operator fills as it creates it. */
  public static DesiredResource sshKey(String name, ObjectNode metadata) {
    ObjectNode body =
        Json.object()
            .put("type", "kubernetes.io/ssh-auth")
            .put("immutable", true)
            .set("metadata", metadata);
    return new DesiredResource(ChildKind.SSH_KEY, name, body);
  }

  /** Returns the source of a volume that has the key as the files of an SSH directory. */
  public static ObjectNode sshFiles(String secret) {
    ObjectNode source = Json.object().put("secretName", secret);
    ArrayNode items = source.putArray("items");
    items.addObject().put("key", "ssh-privatekey").put("path", "id_rsa");
    items.addObject().put("key", "ssh-publickey").put("path", "id_rsa.pub");
    items.addObject().put("key", "ssh-publickey").put("path", "authorized_keys");
    return source;
  }

  /** Call it once the pod has its SSH key. */
  public void configureLauncher(PodManifestBuilder pod, String volume, String configMap) {
    ObjectNode source = Json.object().put("name", configMap);
    ArrayNode items = source.putArray("items");
    items.addObject().put("key", HOSTFILE).put("path", HOSTFILE).put("mode", 0444);
    items.addObject().put("key", DISCOVERY_SCRIPT).put("path", DISCOVERY_SCRIPT).put("mode", 0555);
    pod.mount(volume, DIRECTORY, "configMap", source);
    implementation.configureLauncher(pod, DIRECTORY + "/" + HOSTFILE, slots);
    if (!workers.isEmpty()) {
      // Many templates that were written for MPI Operator bring a wait of their own.
      boolean nameIsTaken =
          pod.allContainers().stream()
              .anyMatch(each -> Json.text(each, "name").equals(WorkerWait.CONTAINER));
      WorkerWait.addTo(pod, DIRECTORY, isElastic(), launcherHost(), sshPorts());
      if (nameIsTaken) {
        ArrayNode containers = pod.spec().withArrayProperty("initContainers");
        ((ObjectNode) containers.get(containers.size() - 1))
            .put("name", "coxswain-" + WorkerWait.CONTAINER);
      }
    }
  }

  /** The ports that a worker's template suggests for sshd: in its command, or in its probe. */
  private List<Integer> sshPorts() {
    ObjectNode main = workers.get(0).template().newBuilder().main();
    Stream<Integer> inCommand =
        SSHD_PORT
            .matcher(main.path("command").toString() + main.path("args"))
            .results()
            .map(port -> Integer.valueOf(port.group(1)));
    return Stream.concat(inCommand, Stream.of(main.at("/readinessProbe/tcpSocket/port").asInt(0)))
        .filter(port -> port > 0)
        .distinct()
        .limit(MAX_SSH_PORTS)
        .toList();
  }

  private Stream<String> hosts(Predicate<Replica> included, boolean sorted) {
    Stream<String> names =
        workers.stream().flatMap(role -> role.members().stream()).filter(included).map(hostOf);
    return Stream.concat(
        launcherHasRanks ? Stream.of(launcherHost()) : Stream.empty(),
        sorted ? names.sorted() : names);
  }

  private String launcherHost() {
    return hostOf.apply(new Replica(launcher.key(), 0));
  }

  private static String discoveryLine(String host) {
    return "echo " + host + "\n";
  }
}
