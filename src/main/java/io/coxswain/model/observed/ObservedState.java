package io.coxswain.model.observed;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a job beyond its own object.
 *
 * @param children every object that is labelled with the job's name, including pods that have gone
 *     since the last pass
 * @param priorities the values of PriorityClasses, by name
 * @param refusal why the last create did not go through
 */
public record ObservedState(
    List<ChildResource> children,
    NodeHealth nodes,
    Map<String, Integer> priorities,
    ObservedLogs logs,
    @Nullable CreateRefusal refusal,
    ReferenceLookup reference) {}
