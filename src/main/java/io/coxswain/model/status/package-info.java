/**
 * The records that are stored in the API server. Their field names are JSON that users hold, so
 * fields are only ever added.
 */
@NullMarked
package io.coxswain.model.status;

import org.jspecify.annotations.NullMarked;
