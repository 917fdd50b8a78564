package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.template.PodTemplate.Port;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The headless Services that give replicas their names in DNS. */
public final class ServiceManifest {
  private ServiceManifest() {}

  public static ObjectNode of(Job job, Role role, Replica replica) {
    return headless(
        job.id(), job.id().nameOf(replica), Labels.of(job.id(), replica), role.template().ports());
  }

  public static ObjectNode shared(Job job) {
    List<Port> ports =
        job.workload().roles().stream().flatMap(role -> role.template().ports().stream()).toList();
    return headless(job.id(), job.id().name(), Labels.of(job.id()), ports);
  }

  private static ObjectNode headless(JobId job, String name, ObjectNode labels, List<Port> ports) {
    ObjectNode service = ChildManifest.of(job, ChildKind.SERVICE, name, labels);
    // Peers look each other up while they start, long before any of them is Ready.
    ObjectNode spec =
        service.putObject("spec").put("clusterIP", "None").put("publishNotReadyAddresses", true);
    spec.set("selector", labels);
    ArrayNode list = spec.putArray("ports");
    distinct(ports)
        .forEach(
            port ->
                list.addObject()
                    .put("name", port.name())
                    .put("port", port.number())
                    .put("protocol", port.protocol()));
    return service;
  }

  /** Unlike a container's, a Service's ports must differ in number and each have a name. */
  private static List<Port> distinct(List<Port> ports) {
    Map<String, Port> byNumber = new LinkedHashMap<>();
    for (Port port : ports) {
      String generated = port.protocol().toLowerCase(Locale.ROOT) + "-" + port.number();
      byNumber.merge(generated, port, (first, later) -> first.name().isEmpty() ? later : first);
    }
    Set<String> names = new HashSet<>();
    List<Port> distinct = new ArrayList<>();
    byNumber.forEach(
        (generated, port) -> {
          String name =
              port.name().isEmpty() || names.contains(port.name()) ? generated : port.name();
          distinct.add(
              new Port(
                  names.add(name) ? name : name + "-" + distinct.size(),
                  port.number(),
                  port.protocol()));
        });
    return distinct;
  }
}
