package io.coxswain.cli.control;

import static io.coxswain.fixture.SampleJob.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class FieldAssignmentTest {
  private final ObjectNode job =
      (ObjectNode)
          json(
              """
              {'spec': {'roles': {'A': {'replicas': 1}, 'B': {'replicas': 2}}, 'image': '1',
                'containers': [{'name': 'main', 'args': ['--lr', '1'], 'env': [{'name': 'X', 'value': 'x'}]}]}}\
              """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          spec.roles.A.replicas=4 | /spec/roles/A/replicas | 4
          spec.roles.*.replicas=4 | /spec/roles | {'A': {'replicas': 4}, 'B': {'replicas': 4}}
          spec.image=2 | /spec/image | '2'
          spec.containers[0].args[1]=1e-3 | /spec/containers/0/args | ['--lr', '1e-3']
          spec.containers[main].args[2]=--a=b,c | /spec/containers/0/args/2 | '--a=b,c'
          spec.containers[0].args[0]=null | /spec/containers/0/args | ['1']
          spec.containers[0].args[*]=null | /spec/containers/0/args | []
          spec.containers[0].args=["a"] | /spec/containers/0/args | ['a']
          spec.containers[0].env[X].value=true | /spec/containers/0/env | [{'name': 'X', 'value': 'true'}]
          spec.containers[0].env[Y].value=7 | /spec/containers/0/env/1 | {'name': 'Y', 'value': '7'}
          spec.containers[0].command[0]=sh | /spec/containers/0/command | ['sh']
          spec.runPolicy.suspend=true | /spec/runPolicy | {'suspend': true}
          spec.policy=1 hour | /spec/policy | '1 hour'
          spec.policy= | /spec/policy | ''
          spec.roles.A=null | /spec/roles | {'B': {'replicas': 2}}
          metadata.labels[example.com/trial]=7 | /metadata/labels | {'example.com/trial': '7'}
          """)
  void setsAField(String assignment, String pointer, String expected) {
    FieldAssignment.parse(assignment).applyTo(job);

    assertThat(job.at(pointer)).isEqualTo(json(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.image | write PATH=VALUE
          spec..image=1 | write PATH=VALUE
          spec.args[0=1 | write PATH=VALUE
          status.x=1 | start the path with spec
          metadata.name=x | start the path with spec
          metadata.annotations.coxswain.io/recovery=gang | in brackets
          spec.containers[0].args[3]=x | args has 2 items
          spec.containers[mian].image=x | no item named mian
          spec.image.tag=1 | image has no fields
          spec.rolse.*.replicas=1 | * matches nothing
          spec.imag=null | imag is not set
          spec.containers[0].args=[a] | not valid JSON
          """)
  void saysWhatIsWrong(String assignment, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FieldAssignment.parse(assignment).applyTo(job))
        .withMessageContaining(message);
  }
}
