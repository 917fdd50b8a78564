/**
 * A Kubernetes cluster on this machine, with no container runtime: a real control plane and a node
 * that runs containers as processes.
 */
@NullMarked
package io.coxswain.local;

import org.jspecify.annotations.NullMarked;
