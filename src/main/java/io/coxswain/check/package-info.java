/** Finds, with no cluster, what the API server and the operator would say about a manifest. */
@NullMarked
package io.coxswain.check;

import org.jspecify.annotations.NullMarked;
