/** YAML and JSON files as kubectl reads them, with the line of every value, in bounded memory. */
@NullMarked
package io.coxswain.manifest;

import org.jspecify.annotations.NullMarked;
