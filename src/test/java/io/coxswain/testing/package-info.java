/**
 * Tools that the tests share: a real API server, operator processes, and proxies that inject
 * faults.
 */
package io.coxswain.testing;
