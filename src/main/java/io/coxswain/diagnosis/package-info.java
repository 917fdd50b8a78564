/** Finds the error that ended a program in the end of its log. */
@NullMarked
package io.coxswain.diagnosis;

import org.jspecify.annotations.NullMarked;
