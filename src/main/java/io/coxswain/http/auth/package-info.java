/** Finds out who is calling the HTTP API, and which jobs they may see. */
@NullMarked
package io.coxswain.http.auth;

import org.jspecify.annotations.NullMarked;
