/** Reads Kubernetes objects from users' YAML and JSON files. */
@NullMarked
package io.coxswain.cli.manifest;

import org.jspecify.annotations.NullMarked;
