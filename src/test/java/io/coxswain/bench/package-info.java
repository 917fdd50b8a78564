/** Benchmarks. Each is a program with a main method, and none runs in the build. */
package io.coxswain.bench;
