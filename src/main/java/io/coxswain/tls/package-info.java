/** Generates, stores and loads the certificates of the HTTPS server and the event bus. */
@NullMarked
package io.coxswain.tls;

import org.jspecify.annotations.NullMarked;
