/** Connects to the API server, authenticates, and sends single requests. */
@NullMarked
package io.coxswain.kube.client;

import org.jspecify.annotations.NullMarked;
