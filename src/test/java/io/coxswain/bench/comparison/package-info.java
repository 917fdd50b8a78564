/** Compares the operator with other ways to make the same pods, each on a new control plane. */
package io.coxswain.bench.comparison;
