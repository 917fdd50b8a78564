package io.coxswain.operator.scope;

import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cancels every write in a namespace that the operator may not write in. Events, failure logs and
 * the autoscaler's writes do not pass the request queue's check of ownership, and some of them wait
 * in queues of their own. So the namespace is checked here, as each request leaves.
 */
public record SelectedNamespacesClient(ApiClient api, Predicate<String> mayWriteIn)
    implements ApiClient {
  private static final Pattern NAMESPACED_PATH =
      Pattern.compile("/(?:api|apis/[^/]+)/[^/]+/namespaces/([^/]+)/");

  @Override
  public Future<ApiResponse> send(ApiRequest request) {
    Matcher path = NAMESPACED_PATH.matcher(request.path());
    boolean refused =
        !request.method().equals(HttpMethod.GET)
            && path.lookingAt()
            && !mayWriteIn.test(path.group(1));
    return refused ? Future.succeededFuture(ApiResponse.CANCELLED) : api.send(request);
  }
}
