package io.coxswain.cli.control;

import io.coxswain.cli.client.ArchivedJob;
import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobLookup;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.ServerFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.cli.client.WatchedJobs;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.framework.JobReader;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.SpecProblem;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code rerun} command, which creates a job from the spec of a live or a deleted one. */
@Command(
    name = "rerun",
    header = "Creates a new job from a live or a deleted one.",
    description = "Prints the new job as KIND/NAME. The old job is left as it is.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The job was created",
      "1:There is no such job, or the new one was refused",
      "2:The command line is wrong"
    })
public final class RerunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = JobName.LABEL, description = JobName.DESCRIPTION)
  String job = "";

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description =
          "Change a field, such as"
              + " 'spec.tfReplicaSpecs.*.template.spec.containers[0].args[1]=0.01'. May be"
              + " repeated.")
  List<String> assignments = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Default: the old name with a random suffix.")
  String newName = "";

  @Option(
      names = "--uid",
      paramLabel = "UID",
      description = "Which job of that name. Default: the newest.")
  String uid = "";

  @Option(names = "--dry-run", description = "Print the new job's manifest, and create nothing.")
  boolean dryRun;

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ServerFlags server = new ServerFlags();

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    JobName name = terminal.readArguments(() -> JobName.parse(job));
    List<FieldAssignment> changes =
        terminal.readArguments(() -> assignments.stream().map(FieldAssignment::parse).toList());
    try (JobLookup lookup = new JobLookup(cluster, server, terminal)) {
      ClusterSession session = lookup.session();
      ObjectNode copy = copyOf(lookup, name);
      ObjectNode manifest = terminal.readArguments(() -> changed(copy, changes));
      JobId id = read(manifest).id();
      // Without strict validation, the API server would drop a misspelled field and run the old
      // job.
      String path =
          ApiPaths.collection(id.kind(), id.namespace())
              + "?fieldValidation=Strict"
              + (dryRun ? "&dryRun=All" : "");
      session.require("create the job", ApiRequest.post(path, () -> manifest).metadataOnly());
      if (dryRun) {
        terminal.print(manifest);
      } else {
        terminal.print(List.of(new JobName(id.kind(), id.name()).toString()));
      }
      return ExitCode.OK;
    }
  }

  private ObjectNode copyOf(JobLookup lookup, JobName name) throws InterruptedException {
    JobId live = lookup.live(name, uid).map(Job::id).orElse(null);
    if (live == null) {
      ArchivedJob recorded = lookup.recorded(name, uid);
      return RerunManifest.copyOf(recorded.id(), recorded.manifest());
    }
    ApiRequest get = ApiRequest.get(ApiPaths.object(live.kind(), live.namespace(), live.name()));
    return RerunManifest.copyOf(live, lookup.session().require("read the job", get));
  }

  /** Only new problems count, because the operator's defaults may excuse those of the old job. */
  private ObjectNode changed(ObjectNode copy, List<FieldAssignment> changes) {
    ObjectNode manifest = copy.deepCopy();
    changes.forEach(change -> change.applyTo(manifest));
    String name = newName.isEmpty() ? RerunManifest.newName(read(manifest), new Random()) : newName;
    manifest.withObjectProperty("metadata").put("name", name);
    List<SpecProblem> problems = new ArrayList<>(read(manifest).spec().problems());
    problems.removeAll(read(copy).spec().problems());
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException("the new job would be invalid: " + problems.get(0));
    }
    return manifest;
  }

  private static Job read(JsonNode manifest) {
    Framework framework = FrameworkRegistry.named(Json.text(manifest, "kind")).orElseThrow();
    return JobReader.read(framework, manifest, WatchedJobs.builtInDefaults());
  }
}
