/** A job's identity and spec, as immutable records that are the same for every kind. */
@NullMarked
package io.coxswain.model;

import org.jspecify.annotations.NullMarked;
