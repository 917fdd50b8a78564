/** A role's pod template, and the builder that turns a copy of it into a pod manifest. */
@NullMarked
package io.coxswain.model.template;

import org.jspecify.annotations.NullMarked;
