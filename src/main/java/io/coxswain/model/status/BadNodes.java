package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes on which a job's failures began, and those of them that its new pods avoid. */
public record BadNodes(
    @CrdSchemaHint("The nodes that new pods avoid, under coxswain.io/avoid-node-after.")
        List<String> avoided,
    @CrdSchemaHint("The evidence, with the latest last. At most 64 entries.")
        List<NodeFailure> failures) {

  public static final BadNodes NONE = new BadNodes(List.of(), List.of());

  /** How often one replica has had one error on one node. */
  public record NodeFailure(
      String node,
      String pod,
      @Nullable ReasonCode reason,
      String error,
      int count,
      @CrdSchemaHint("No later attempt is included in the count.") int attempt) {

    public boolean includes(RecoveryStatus.Restart restart) {
      return node.equals(restart.node())
          && pod.equals(restart.pod())
          && error.equals(restart.error());
    }
  }
}
