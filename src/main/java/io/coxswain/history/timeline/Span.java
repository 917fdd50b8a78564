package io.coxswain.history.timeline;

/**
 * A period that one pod spent in one phase.
 *
 * @param node where the pod was
 * @param cause the reason code of the failure that the time was lost to, or empty
 * @param faultNode the node on which that failure began, or empty
 */
public record Span(
    Period period,
    Phase phase,
    int attempt,
    String pod,
    String node,
    double accelerators,
    String cause,
    String faultNode) {}
