/** The rules that a kind supplies, so that the planner treats every kind alike. */
@NullMarked
package io.coxswain.model.rules;

import org.jspecify.annotations.NullMarked;
