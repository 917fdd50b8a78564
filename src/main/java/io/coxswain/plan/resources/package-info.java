/**
 * The policies that decide which pods and dependent resources should exist, and their manifests.
 */
@NullMarked
package io.coxswain.plan.resources;

import org.jspecify.annotations.NullMarked;
