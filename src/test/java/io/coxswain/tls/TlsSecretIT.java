package io.coxswain.tls;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TlsSecretIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();

  @Test
  void twoReplicasThatFindTheSecretEmptyBothGetTheFirstKey() {
    TlsSecret secret = create("raced", "{}");
    List<TlsIdentity> winner = new ArrayList<>();

    TlsIdentity loser =
        secret.obtain(
            request -> {
              if (request.body() != null && winner.isEmpty()) {
                winner.add(secret.obtain(TlsSecretIT::send));
              }
              return send(request);
            });

    assertThat(loser.key()).contains("PRIVATE KEY");
    assertThat(winner).containsExactly(loser);
  }

  @Test
  void aSecretThatHoldsSomethingElseIsLeftAloneAndNamedInTheError() {
    TlsSecret secret = create("taken", "{'password': 'kept'}");
    Vertx vertx = Vertx.vertx();
    try {
      assertThatThrownBy(() -> secret.obtain(TlsSecretIT::send).checked(vertx, secret))
          .isInstanceOf(StartupException.class)
          .hasMessageContaining(NS.name() + "/taken must hold ca.crt");
      assertThat(CLUSTER.get(NS.core("secrets/taken")).path("data").propertyNames())
          .containsExactly("password");
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void theErrorForAMissingSecretGivesTheCommandThatCreatesIt() {
    assertThatThrownBy(() -> new TlsSecret(NS.name(), "absent").obtain(TlsSecretIT::send))
        .isInstanceOf(StartupException.class)
        .hasMessageEndingWith("kubectl create secret generic -n " + NS.name() + " absent");
  }

  private static TlsSecret create(String name, String data) {
    CLUSTER.post(
        NS.core("secrets"), json("{'metadata': {'name': '%s'}, 'stringData': " + data + "}", name));
    return new TlsSecret(NS.name(), name);
  }

  private static ApiResponse send(ApiRequest request) {
    TestCluster.Answer answer =
        CLUSTER.call(
            request.method().name(),
            request.path(),
            request.body() == null ? null : request.body().get());
    return ApiResponse.of(answer.code(), answer.text());
  }
}
