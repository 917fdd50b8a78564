/** The HTTP API, the web page and the health probes. */
@NullMarked
package io.coxswain.http;

import org.jspecify.annotations.NullMarked;
