package io.coxswain.model;

import tools.jackson.databind.node.ObjectNode;

/**
 * A dependent resource that a kind wants to exist beside a job's pods, such as a
 * HorizontalPodAutoscaler. The planner creates it, keeps it up to date, and deletes it while the
 * job is suspended and when the job ends.
 *
 * @param body the object's top-level fields, such as {@code spec}, without {@code apiVersion},
 *     {@code kind} and {@code metadata}, which the planner adds. Nobody may change it
 */
public record DesiredResource(ChildKind kind, String name, ObjectNode body) {}
