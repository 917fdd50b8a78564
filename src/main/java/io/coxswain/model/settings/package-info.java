/** The options that a job sets with annotations, and that an administrator can give defaults. */
@NullMarked
package io.coxswain.model.settings;

import org.jspecify.annotations.NullMarked;
