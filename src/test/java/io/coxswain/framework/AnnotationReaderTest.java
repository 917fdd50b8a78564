package io.coxswain.framework;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnotationReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          recovery          | all           | use auto, replica or gang
          on-disruption     | ignore        | use replace or fail
          retry-exit-codes  | 0             | from 1 to 255
          fatal-exit-codes  | 9-3           | from 1 to 255
          lost-node-timeout | 300           | such as 90s
          start-timeout     | soon          | such as 90s
          stall-timeout     | 0s            | at least 1s
          start-order       | Worker,worker | each role once
          start-order       | PS,Worker     | use Worker
          retry-on-log      | a(            | RE2's syntax
          fatal-on-log      | x*            | matches an empty line
          progress          | tqdm          | a group named step
          progress          | (?P<step>.)(?P<los>.) | only the groups step, total and loss
          max-restarts-without-progress | 0 | from 1 to 9999, or never
          service           | none          | use per-replica or shared
          """)
  void aBadValueIsRefusedWithItsNameAndTheRemedy(String name, String value, String remedy) {
    assertThat(JobReaderTest.problems(workers(1, "Never").setting(name, value)))
        .contains("coxswain.io/" + name, '"' + value + '"', remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          recovry      | did you mean coxswain.io/recovery?
          Recovery     | did you mean coxswain.io/recovery?
          stallTimeout | did you mean coxswain.io/stall-timeout?
          colour       | the settings are recovery,
          """)
  void anUnknownNameOnlyWarnsWithAHint(String name, String hint) {
    JobScenario scenario = workers(1, "Never").setting(name, "gang").start();

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.events()).containsExactly("UnknownAnnotation");
    assertThat(scenario.recovery().warnings()).singleElement().asString().contains(hint);
  }

  @ParameterizedTest
  @CsvSource({"coxwain.io/recovery", "coxswain/recovery", "coxswain.com/recovery"})
  void aMisspeltDomainGetsTheSameHint(String key) {
    assertThat(
            warnings(workers(1, "Never").set("/metadata/annotations", "{'" + key + "': 'gang'}")))
        .singleElement()
        .asString()
        .contains(key, "did you mean coxswain.io/recovery?");
  }

  @ParameterizedTest
  @CsvSource({"cilium.io/service", "example.com/recovery", "coxswain.com/team", "recovery"})
  void otherPeoplesAnnotationsGetNoWarning(String key) {
    assertThat(warnings(workers(1, "Never").set("/metadata/annotations", "{'" + key + "': 'x'}")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/spec/tfReplicaSpecs/Worker/template/metadata/annotations, the pod template of Worker",
    "/metadata/labels, the job's labels"
  })
  void aSettingInTheWrongPlaceWarnsUnlessTheJobHasItToo(String pointer, String place) {
    SampleJob job = workers(1, "Never").set(pointer, "{'coxswain.io/recovery': 'gang'}");

    assertThat(job.read().isGang()).isFalse();
    assertThat(warnings(job))
        .singleElement()
        .asString()
        .contains("coxswain.io/recovery is ignored in " + place, "metadata.annotations");
    assertThat(warnings(job.gang())).isEmpty();
  }

  @Test
  void aJobsOwnSettingOutranksItsNamespacesWhichOutranksTheClusters() {
    Settings cluster =
        Settings.BUILT_IN
            .with(Setting.RECOVERY, "gang", Settings.Origin.CLUSTER)
            .with(Setting.STALL_TIMEOUT, "1h", Settings.Origin.CLUSTER);
    Settings namespace = cluster.with(Setting.STALL_TIMEOUT, "2h", Settings.Origin.NAMESPACE);
    JobDefaults defaults =
        new JobDefaults(
            cluster,
            Map.of("ml", namespace),
            RetentionPolicy.KEEP_ALL,
            "",
            "",
            new PyTorchFramework.InitContainer("", 1, ""),
            TrainingJobFramework.Images.BUILT_IN);

    Job here = workers(1, "Never").setting("recovery", " Replica ").read(defaults);
    Job elsewhere = workers(1, "Never").set("/metadata/namespace", "'other'").read(defaults);

    assertThat(here.isGang()).isFalse();
    assertThat(here.setting(Setting.STALL_TIMEOUT)).hasHours(2);
    assertThat(elsewhere.isGang()).isTrue();
    assertThat(elsewhere.setting(Setting.STALL_TIMEOUT)).hasHours(1);
  }

  private static List<String> warnings(SampleJob job) {
    return job.read().spec().warnings().stream().map(SpecWarning::message).toList();
  }
}
